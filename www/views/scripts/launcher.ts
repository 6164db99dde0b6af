// Under the editor: the open file's KEYS, ARGV and SHA, and buttons that each type one line into a terminal.
// One more opens the debugger on that line.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { StoredLibrary } from '../../engine/load';
import { icon } from '../parts/marks';
import type { ScriptFile } from '../../session/frame';
import type { DebugRequest } from '../../session/jobs/debugger';
import { shapes } from '../parts/theme';
import { given, onEnter } from '../parts/view';
import { choice, freeTerminal, terminalChoice } from '../stage/choice';
import { Panel } from '../stage/panel';
import { factsOf } from './facts';

type Inputs = Pick<ScriptFile, 'keys' | 'argv'>;

interface Action {
  label: string;
  line: string | undefined;
}

/** One argument, in redis-cli's quoting. Odd spaces are escaped, so that they show. */
function quoted(word: string): string {
  if (/^[\p{L}\p{N}_.-]+$/u.test(word)) return word;
  const escaped = (character: string) => encodeURIComponent(character).replaceAll('%', '\\x');
  return `"${word.replace(/["\\]|[^\S ]/g, escaped)}"`;
}

const joined = (...parts: (string | number)[]): string => parts.filter((part) => part !== '').join(' ');

@customElement('resplay-launcher')
export class Launcher extends Panel {
  @given file!: ScriptFile;
  /** Enter may come before the frame that has what was typed. */
  @state() private typed: (Inputs & { over: ScriptFile }) | undefined;
  @state() private terminal: number | undefined;
  @state() private functionName: string | undefined;

  get #inputs(): Inputs {
    return this.typed?.over === this.file ? this.typed : this.file;
  }

  /** The library on the server that has this file's name in it, whatever its code. */
  get #library(): StoredLibrary | null {
    const { libraryName } = factsOf(this.frame, this.file);
    return libraryName ? this.frame.query({ type: 'library', name: libraryName }) : null;
  }

  /** The functions that can be called as they stand in this file. */
  get #functions(): string[] {
    const library = this.#library;
    return library?.sha === factsOf(this.frame, this.file).sha ? library.functions.map(({ name }) => name) : [];
  }

  get #function(): string | undefined {
    const all = this.#functions;
    return all.find((name) => name === this.functionName) ?? all[0];
  }

  get #problem(): 'openQuote' | 'comma' | undefined {
    const { keys, argv } = this.#inputs;
    if ([keys, argv].some((text) => this.#count(text) === null)) return 'openQuote';
    // `redis-cli --eval` would take it for the end of the keys.
    return this.#count(keys.replace(/(?<!\S)(,|","|',')(?!\S)/g, '')) === this.#count(keys) ? undefined : 'comma';
  }

  #count(text: string): number | null {
    return this.frame.query({ type: 'wordCount', text });
  }

  /** The main action comes first. One that needs the fields has no line while they have a problem. */
  #actions(): [Action, ...Action[]] {
    const words = this.text.workbench;
    const { sha, isLibrary } = factsOf(this.frame, this.file);
    const [name, keys, args] = [quoted(this.file.name), this.#inputs.keys.trim(), this.#inputs.argv.trim()];
    const checked = (line: string) => (this.#problem ? undefined : line);
    const call = (...head: string[]) => checked(joined(...head, this.#count(keys) ?? 0, keys, args));
    if (!isLibrary) {
      return [
        { label: words.run, line: checked(joined('redis-cli --eval', name, keys, args && ',', args)) },
        { label: 'SCRIPT LOAD', line: `redis-cli -x SCRIPT LOAD < ${name}` },
        { label: 'EVALSHA', line: call('EVALSHA', sha) },
      ];
    }
    if (this.#function) return [{ label: words.call, line: call('FCALL', this.#function) }];
    return [
      { label: words.load, line: joined('redis-cli -x FUNCTION LOAD', this.#library ? 'REPLACE' : '', '<', name) },
    ];
  }

  run(): void {
    this.#send(this.#actions()[0]);
  }

  focusOnDebug(): void {
    this.renderRoot.querySelector<HTMLElement>('.debug')?.focus();
  }

  #renderDebug({ line }: Action): TemplateResult {
    const { file, frame, text } = this;
    const terminal = freeTerminal(frame.terminals, this.terminal);
    const isLoading = factsOf(frame, file).isLibrary && !this.#function;
    const request: DebugRequest | undefined = line && terminal ? { file, line, terminal: terminal.id } : undefined;
    return html`<button
      class="debug"
      title=${text.debugger.aboutStart}
      ?disabled=${!request || isLoading || Boolean(frame.server.script)}
      @click=${() => request && this.raise({ type: 'debug', request })}
    >
      ${text.debugger.start}
    </button>`;
  }

  #send({ line }: Action): void {
    const terminal = freeTerminal(this.frame.terminals, this.terminal);
    if (terminal && line) this.raise({ type: 'submit', terminal: terminal.id, text: line, showsTerminal: true });
  }

  override render(): TemplateResult {
    const words = this.text.workbench;
    const [main, ...others] = this.#actions();
    const { terminals } = this.frame;
    const problem = this.#problem;
    const button = (action: Action, kind: string, mark?: TemplateResult) =>
      html`<button
        class=${kind}
        title=${action.line ?? nothing}
        ?disabled=${!action.line || terminals.length === 0}
        @click=${() => this.#send(action)}
      >
        ${mark}${action.label}
      </button>`;
    return html`<div class="row fields">
        ${this.#renderField('keys')} ${this.#renderField('argv')}
        ${terminalChoice(words.runAs, terminals, freeTerminal(terminals, this.terminal), (terminal) => (this.terminal = terminal))}
        ${this.#renderDebug(main)} ${button(main, 'main', icon('play'))}
      </div>
      <p class="problem" aria-live="polite">${problem ? words.problems[problem] : nothing}</p>
      <div class="row">${this.#renderStanding()} ${others.map((action) => button(action, 'quiet'))}</div>`;
  }

  #renderField(name: keyof Inputs): TemplateResult {
    const edit = ({ target }: { target: HTMLInputElement }) => {
      this.typed = { ...this.#inputs, [name]: target.value, over: this.file };
      this.raise({ type: 'editFile', name: this.file.name, change: { [name]: target.value } });
    };
    return html`<label>
      <code class="soft">${name.toUpperCase()}</code>
      <input
        spellcheck="false"
        autocapitalize="off"
        autocorrect="off"
        placeholder=${name === 'keys' ? 'key1 key2' : 'a "b c"'}
        .value=${live(this.#inputs[name])}
        @input=${edit}
        @keydown=${onEnter(() => this.run())}
      />
    </label>`;
  }

  #renderStanding(): TemplateResult {
    const words = this.text.workbench;
    const { sha, isLibrary } = factsOf(this.frame, this.file);
    const chip = (standing: keyof typeof words.standings, isHeld: boolean) =>
      html`<span class="chip standing ${isHeld ? 'good' : ''}">${words.standings[standing]}</span>`;
    if (!isLibrary) {
      const isCached = this.frame.query({ type: 'hasScript', sha });
      return html`<span class="note">SHA</span
        ><code class="sha clipped" title=${sha}>${sha}</code> ${chip(isCached ? 'cached' : 'uncached', isCached)}`;
    }
    const options = this.#functions.map((name): [string, string] => [name, name]);
    return options.length > 0
      ? html`${chip('loaded', true)}<span class="note">${words.function}</span>
          ${choice(words.function, options, this.#function, (name) => (this.functionName = name))}`
      : html`${chip(this.#library ? 'outdated' : 'unloaded', false)}<span class="note clipped"
            >${words.loadFirst}</span
          >`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: block;
        padding: 6px var(--s3) var(--s1);
        border-top: 1px solid var(--line);
        container-type: inline-size;
      }
      .row,
      label,
      .main {
        display: flex;
        align-items: center;
        gap: var(--s2);
      }
      .row {
        min-height: 28px;
      }
      .fields {
        margin-bottom: 2px;
      }
      label {
        flex: 1;
        min-width: 0;
        gap: var(--s1);
      }
      label code,
      .sha {
        font-size: 12px;
      }
      label code,
      .row > :is(button, .chip, select, .note:not(.clipped)) {
        flex: none;
      }
      input {
        width: 100%;
        padding-inline: var(--s2);
        font: 13px/21px var(--mono);
      }
      select {
        max-width: 30cqw;
        padding-left: var(--s1);
      }
      .chip ~ select {
        padding-block: 0;
      }
      .main {
        gap: var(--s1);
      }
      .debug {
        padding-inline: var(--s2);
      }
      .main:disabled {
        opacity: 0.4;
      }
      .sha {
        -webkit-user-select: all;
        user-select: all;
      }
      .chip + button {
        margin-left: auto;
      }
      .quiet {
        padding: 3px var(--s1);
        font: 12px/18px var(--mono);
        text-decoration: underline var(--wire);
        text-underline-offset: 3px;
      }
      .problem {
        color: var(--brand);
        font-size: 13px;
      }
      @container (width < 440px) {
        .row {
          flex-wrap: wrap;
          row-gap: var(--s1);
        }
        label {
          flex-basis: 40%;
        }
        .fields .main {
          flex: 1;
          justify-content: center;
        }
        .sha {
          flex: 1 0 45%;
        }
        .chip + button {
          margin-left: 0;
        }
      }
    `,
  ];
}
