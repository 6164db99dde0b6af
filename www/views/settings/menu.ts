// The settings in the header: the language, which must be found without reading, and a button for the rest.

import { css, html, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { icon } from '../parts/marks';
import { type Language, LANGUAGES } from '../../text/languages';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import { SCHEMES, type Settings } from './settings';

@customElement('resplay-settings')
export class SettingsMenu extends View {
  @given settings!: Settings;
  @query('details') private menu!: HTMLDetailsElement;

  #closeOnEscape({ key }: KeyboardEvent): void {
    if (key !== 'Escape') return;
    this.menu.open = false;
    this.menu.querySelector('summary')?.focus();
  }

  #closeOnLeaving({ relatedTarget }: FocusEvent): void {
    if (!this.menu.contains(relatedTarget as Node | null)) this.menu.open = false;
  }

  override render(): TemplateResult {
    const { settings, text } = this;
    const words = text.settings;
    const chooseLanguage = ({ target }: { target: HTMLSelectElement }) =>
      settings.choose({ language: target.value as Language });
    const chooseSize = ({ target }: { target: HTMLInputElement }) => settings.choose({ isLarge: target.checked });
    return html`<span class="badge" aria-hidden="true">文A</span
      ><select aria-label=${text.page.language} @change=${chooseLanguage}>
        ${Object.entries(LANGUAGES).map(
          ([tag, it]) => html`<option value=${tag} lang=${tag} ?selected=${it.text === text}>${it.name}</option>`,
        )}
      </select>
      <details @keydown=${this.#closeOnEscape} @focusout=${this.#closeOnLeaving}>
        <summary aria-label=${words.title} title=${words.title}>${icon('sliders')}</summary>
        <div class="card" tabindex="-1">
          <fieldset>
            <legend class="note">${words.colours}</legend>
            ${SCHEMES.map(
              (scheme) =>
                html`<label>
                  <input
                    type="radio"
                    name="scheme"
                    ?checked=${scheme === settings.choices.scheme}
                    @change=${() => settings.choose({ scheme })}
                  />${words.schemes[scheme]}
                </label>`,
            )}
          </fieldset>
          <label class="large">
            <input type="checkbox" ?checked=${settings.choices.isLarge} @change=${chooseSize} />${words.large}
          </label>
        </div>
      </details>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        position: relative;
        display: flex;
        gap: var(--s2);
      }
      .badge,
      summary {
        display: grid;
        place-items: center;
        width: 32px;
        height: 31px;
        border: 1px solid var(--line);
        border-radius: 8px;
        cursor: pointer;
      }
      .badge,
      summary::-webkit-details-marker {
        display: none;
      }
      summary:hover,
      [open] summary {
        border-color: var(--wire);
      }
      .card {
        position: absolute;
        top: calc(100% + var(--s2));
        right: 0;
        z-index: 2;
        padding: var(--s3) var(--s4);
        box-shadow: 0 4px 16px #0003;
        font-size: 14px;
        white-space: nowrap;
      }
      fieldset {
        padding: 0;
        border: 0;
      }
      label {
        display: flex;
        align-items: center;
        gap: var(--s2);
        padding: var(--s1) 0;
        cursor: pointer;
      }
      input {
        accent-color: var(--ink);
      }
      .large {
        margin-top: var(--s2);
        padding-top: var(--s3);
        border-top: 1px solid var(--line);
      }
      /* The real list lies unseen over its badge. */
      @container lab (width < 1150px) {
        .badge {
          display: grid;
          font-size: 12px;
        }
        select {
          position: absolute;
          width: 32px;
          height: 31px;
          opacity: 0;
        }
        .badge:has(+ :focus-visible) {
          outline: 2px solid var(--ink);
          outline-offset: 1px;
        }
      }
      /* A phone has no room to grow into. */
      @media (width < 600px) {
        :host {
          gap: var(--s1);
        }
        .large {
          display: none;
        }
      }
    `,
  ];
}
