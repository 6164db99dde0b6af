// The server's script cache, or its function libraries.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { ScriptStore, StoredLibrary, StoredScript } from '../../engine/load';
import type { NewFile } from '../../session/frame';
import { lua } from '../parts/lua';
import { emptyPanel } from '../parts/marks';
import { shapes } from '../parts/theme';
import { given } from '../parts/view';
import { freeTerminal } from '../stage/choice';
import { Panel } from '../stage/panel';
import { fileWith } from './facts';
import { openingButtons } from './open';

const LIBRARY_FILE: NewFile = {
  name: 'counters.lua',
  keys: 'hits',
  argv: '5',
  source: `#!lua name=counters
local function add(keys, args)
  return redis.call('INCRBY', keys[1], args[1])
end
redis.register_function('add', add)`,
};

@customElement('resplay-script-store')
export class Store extends Panel {
  @given store!: ScriptStore;
  @given tab!: 'cache' | 'libraries';

  override render(): TemplateResult {
    const words = this.text.workbench;
    const { scripts, scriptCount, libraries, libraryCount } = this.store;
    if (this.tab === 'cache') {
      if (scriptCount === 0) return emptyPanel(words.emptyCache);
      return this.#renderList(words.aboutCache, scripts.map(this.#renderScript, this), scriptCount);
    }
    if (libraryCount > 0)
      return this.#renderList(words.aboutLibraries, libraries.map(this.#renderLibrary, this), libraryCount);
    const { title, advice } = words.noLibraries;
    const add = () => this.raise({ type: 'addFile', file: LIBRARY_FILE });
    return emptyPanel({ title, advice: html`${advice}<br /><button @click=${add}>${words.sampleLibrary}</button>` });
  }

  #renderList(about: TemplateResult, items: TemplateResult[], count: number): TemplateResult {
    return html`<div class="list">
      <ul>
        ${items} ${this.#renderRest(count - items.length)}
      </ul>
      <p class="note">${about}</p>
    </div>`;
  }

  #renderRest(count: number): TemplateResult | typeof nothing {
    return count > 0 ? html`<li class="note">${this.text.workbench.more(count)}</li>` : nothing;
  }

  #renderScript({ sha, opening }: StoredScript): TemplateResult {
    const terminal = freeTerminal(this.frame.terminals, undefined)?.id;
    const buttons = openingButtons(this.text, { type: 'cache', sha }, terminal, (intent) => this.raise(intent));
    return html`<li>
      <div class="spread"><code class="sha clipped">${sha}</code>${this.#renderFile(sha)}</div>
      <div class="spread"><code class="opening clipped">${lua(opening)}</code>${buttons}</div>
    </li>`;
  }

  #renderLibrary({ name, sha, functions, functionCount }: StoredLibrary): TemplateResult {
    return html`<li>
      <div class="spread"><b class="clipped">${name}</b>${this.#renderFile(sha)}</div>
      <ul class="functions">
        ${functions.map(
          ({ name, flags }) =>
            html`<li><code>${name}</code> ${flags.map((flag) => html`<span class="chip">${flag}</span> `)}</li>`,
        )}
        ${this.#renderRest(functionCount - functions.length)}
      </ul>
    </li>`;
  }

  #renderFile(sha: string): TemplateResult | typeof nothing {
    const file = fileWith(this.frame, sha);
    return file ? html`<bdi class="chip clipped">${file.name}</bdi>` : nothing;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: block;
        height: 100%;
      }
      .list {
        padding: var(--s1) 20px var(--s3);
      }
      .list > ul > li {
        padding: var(--s2) 0;
        border-bottom: 1px solid var(--line);
      }
      .list > p {
        margin-top: var(--s2);
      }
      .spread .chip {
        flex: none;
        max-width: 40%;
      }
      .sha {
        -webkit-user-select: all;
        user-select: all;
      }
      .openers {
        display: flex;
      }
      .functions {
        padding-left: var(--s4);
      }
      .empty button {
        margin-top: var(--s2);
        color: var(--ink);
      }
    `,
  ];
}
