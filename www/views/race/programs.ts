// A race's servers, starting state, programs and condition, to read and to change. `edit` is raised with the changed race.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { Race, RaceFault, RaceProgram } from '../../engine/load';
import type { Ask } from '../../session/frame';
import '../editor/editor';
import type { Edited } from '../editor/editor';
import { iconButton, nameOf } from '../parts/marks';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import { labelsOf, freeName } from './clients';
import { changed, draftsOf } from './drafts';
import { serverMenus } from './servers';

@customElement('resplay-programs')
export class Programs extends View {
  @given query!: Ask;
  @given race!: Race;
  @given fault: RaceFault | undefined;

  /** The next key may come before the parent has answered, and must build on this one. */
  #edit(change: Partial<Race>): void {
    this.race = changed(this.race, change);
    this.tell('edit', this.race);
  }

  /** A program that nobody runs any more goes. */
  #editProgram(place: number, change: Partial<RaceProgram>): void {
    const programs = this.race.programs.map((program, at) => (at === place ? { ...program, ...change } : program));
    this.#edit({ programs: programs.filter(({ clients }) => clients.length > 0) });
  }

  override render(): TemplateResult {
    const { servers, setup, programs, claim, condition } = this.race;
    const [words, part, newcomer] = [this.text.race, this.fault?.part.type, freeName(this.race)];
    const rename = ({ target }: { target: HTMLInputElement }) => this.#edit({ claim: target.value });
    const addProgram = (name: string) => this.#edit({ programs: [...programs, { clients: [name], source: '' }] });
    return html`
      <section>
        <div class="bar start">
          <h3>${words.parts.setup}</h3>
          ${serverMenus(words.servers, servers, (servers) => this.#edit({ servers }))}
        </div>
        ${this.#renderEditor({ id: 'setup', name: words.parts.setup, source: setup, holdsCommands: true }, part === 'setup', (setup) => this.#edit({ setup }))}
      </section>
      ${programs.map((program, place) => this.#renderProgram(program, place))}
      ${newcomer ? html`<button class="quiet add" @click=${() => addProgram(newcomer)}>${words.addProgram}</button>` : nothing}
      <section>
        <h3>${words.mustHold}</h3>
        <input
          autocorrect="off"
          .value=${claim}
          aria-label=${words.claim}
          placeholder=${words.claim}
          @input=${rename}
        />
        ${this.#renderEditor({ id: 'condition', name: words.parts.condition, source: condition }, part === 'condition', (condition) => this.#edit({ condition }))}
      </section>
      <p class="note">${this.race.isEval ? words.evalHelp : words.help}</p>
      ${servers ? html`<p class="note">${words.servers.help}</p>` : nothing}
    `;
  }

  #renderProgram({ clients, source }: RaceProgram, place: number): TemplateResult {
    const [words, part, newcomer] = [this.text.race, this.fault?.part, freeName(this.race)];
    const labels = labelsOf(this.race);
    const names = labels.filter(({ name }) => clients.includes(name)).map((label) => html`${nameOf(label)} `);
    const clientLabels = (clients: string[]) => this.#editProgram(place, { clients });
    // Removing a program's last client would lose its code, so that has to be cleared first.
    const mayShrink = clients.length > 1 || (labels.length > 1 && !source.trim());
    const [first = ''] = clients;
    const isFaulty = part?.type === 'program' && part.place === place;
    return html`<section>
      <div class="bar">
        <h3>${words.run(html`${names}`, clients.length)}</h3>
        ${mayShrink ? iconButton('minus', words.removeClient(clients.at(-1) ?? ''), () => clientLabels(clients.slice(0, -1))) : nothing}
        ${newcomer ? iconButton('plus', words.addClient(newcomer), () => clientLabels([...clients, newcomer])) : nothing}
      </div>
      ${this.#renderEditor({ id: `program ${first}`, name: words.programOf(first), source }, isFaulty, (source) => this.#editProgram(place, { source }))}
    </section>`;
  }

  #renderEditor(file: Edited, isFaulty: boolean, edit: (source: string) => void): TemplateResult {
    return html`<resplay-editor
      .text=${this.text}
      .query=${this.query}
      .drafts=${draftsOf(this.race)}
      .file=${file}
      .faultyLine=${isFaulty ? this.fault?.line : undefined}
      @edit=${({ detail }: CustomEvent<string>) => edit(detail)}
    ></resplay-editor>`;
  }

  static override styles = [
    shapes,
    css`
      :host,
      section {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        align-content: start;
        gap: var(--s3);
      }
      section {
        gap: var(--s1);
      }
      h3 {
        flex: 1;
        color: var(--soft);
        font-size: 14px;
        font-weight: 400;
      }
      .name {
        font-size: 15px;
      }
      .bar {
        display: flex;
        align-items: center;
      }
      .start {
        flex-wrap: wrap;
        gap: var(--s1);
      }
      .start h3 {
        flex: 1 0 auto;
      }
      .start:has(select + select) h3 {
        flex-basis: 100%;
      }
      select {
        max-width: 100%;
        padding-block: 2px;
        font-size: 13px;
      }
      resplay-editor {
        max-height: 490px;
        border: 1px solid var(--line);
        border-radius: 8px;
      }
      input {
        font-weight: 600;
      }
      .add {
        justify-self: start;
        margin-block: -8px -4px;
        padding-inline: var(--s1);
        color: var(--soft);
        font-size: 13px;
      }
      .note code {
        font-size: 12px;
      }
    `,
  ];
}
