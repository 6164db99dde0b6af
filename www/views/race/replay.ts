// A schedule on a lab of its own, over the page. An embed's or a lesson's own lab belongs to its author's steps.

import { css, html, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { LANGUAGES } from '../../text/languages';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';

/** A host that listens to its lab must not hear this one. */
const LAB_EVENTS = ['resplay-command', 'resplay-reply', 'resplay-step', 'resplay-language'];

@customElement('resplay-replay')
export class Replay extends View {
  @given transcript = '';
  @query('dialog') private dialog!: HTMLDialogElement;

  constructor() {
    super();
    for (const type of LAB_EVENTS) this.addEventListener(type, (event) => event.stopPropagation());
  }

  override firstUpdated(): void {
    this.dialog.showModal();
  }

  override render(): TemplateResult {
    const [language] = Object.entries(LANGUAGES).find(([, { text }]) => text === this.text) ?? [];
    return html`<dialog aria-label=${this.text.race.open} @close=${() => this.tell('close')}>
      <resplay-lab
        page
        play="all"
        views="keys queues transactions scripts servers"
        lang=${language}
        .source=${this.transcript}
      >
        <button slot="nav" @click=${() => this.dialog.close()}>${this.text.race.back}</button>
      </resplay-lab>
    </dialog>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: contents;
      }
      dialog {
        inset: 0;
        width: auto;
        max-width: none;
        height: auto;
        max-height: none;
        padding: 0;
        border: 0;
      }
      resplay-lab {
        height: 100%;
      }
    `,
  ];
}
