// A lesson's programs, one language at a time, in a dialog that is wide enough for code.

import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { iconButton } from '../views/parts/marks';
import { shapes } from '../views/parts/theme';
import { given } from '../views/parts/view';
import { download } from '../views/saving/download';
import type { Program } from '../lesson/lesson';
import { proseStyles } from './prose';
import type { CourseWords } from '../text/english';

/** The command line is one file, which a site has beside this script. */
const SERVER = 'cli.mjs';
/** It can only be read while this script is first running. */
const SCRIPT = (document.currentScript as HTMLScriptElement | null)?.src;
const SERVER_ADDRESS = SCRIPT?.match(/^(https?|file):/) ? new URL(SERVER, SCRIPT).href : SERVER;

@customElement('resplay-application')
export class Application extends LitElement {
  @given words!: CourseWords;
  @given programs: Program[] = [];
  @state() private place = 0;
  @query('dialog') private dialog!: HTMLDialogElement;

  override render(): TemplateResult {
    const { words } = this;
    const { file = '', code = '' } = this.programs[this.place] ?? {};
    const choices = (isInside: boolean) =>
      this.programs.map(({ language }, place) => {
        const show = () => {
          this.place = place;
          if (!isInside) this.dialog.showModal();
        };
        return html`<button class=${isInside && place === this.place ? 'main' : ''} @click=${show}>
          ${language}
        </button>`;
      });
    const server = html`<a href=${SERVER_ADDRESS} download=${SERVER} target="_blank">${SERVER}</a>`;
    return html`<div class="row">${choices(false)}</div>
      <dialog class="card" aria-label=${file}>
        <div class="row">${choices(true)}${iconButton('cross', words.close, () => this.dialog.close())}</div>
        <pre tabindex="0" role="group" aria-label=${file}><code>${code}</code></pre>
        <div class="row">
          <button @click=${() => download(file, code)}>${words.download(file)}</button>
          <p class="note">${words.howToRun(server, html`<code>node ${SERVER} serve</code>`)}</p>
        </div>
      </dialog>`;
  }

  static override styles = [
    shapes,
    proseStyles,
    css`
      dialog[open] {
        display: grid;
        grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
        gap: var(--s3);
        width: 920px;
        height: 720px;
        margin: auto;
        color: inherit;
      }
      ::backdrop {
        background: #0006;
      }
      button.icon {
        margin-inline-start: auto;
      }
      pre {
        overflow: auto;
        background: var(--page);
        white-space: pre;
        tab-size: 4;
      }
      .note {
        flex: 1 1 320px;
      }
      .note code {
        white-space: nowrap;
      }
      a {
        color: inherit;
      }
      pre code {
        font-size: 13px;
      }
    `,
  ];
}
