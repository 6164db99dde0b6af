// The Branches button and its dialog: the steps that the user has left, to go back to or to delete.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { Dialog, dialogStyles } from '../parts/dialog';
import { type Branch, commandsIn } from '../../session/branch';
import type { OtherBranches } from '../../session/time';
import { shapes } from '../parts/theme';
import { given } from '../parts/view';

@customElement('resplay-branches')
export class Branches extends Dialog {
  @given otherBranches!: OtherBranches;
  /** The open branch's transcript, while the dialog is open. */
  @state() private compared: string | undefined;
  readonly #commands = new Map<Branch, string[]>();

  async #show(): Promise<void> {
    this.compared = this.otherBranches.openTranscript();
    await this.updateComplete;
    this.showDialog();
  }

  #onClose(): void {
    this.compared = undefined;
    this.#commands.clear();
  }

  override render(): TemplateResult {
    const words = this.text.time.branches;
    const { branches } = this.otherBranches;
    const isOpen = this.compared !== undefined;
    this.hidden = branches.length === 0 && !isOpen;
    const body = html`<p class="note">${words.about}</p>
      <ul ?hidden=${branches.length === 0}>
        ${isOpen ? branches.map((branch) => this.#renderBranch(branch)) : nothing}
      </ul>`;
    return html`<button aria-haspopup="dialog" @click=${this.#show}>
        ${words.title}<span class="count"> · ${this.text.number(branches.length)}</span>
      </button>
      ${isOpen ? this.renderDialog(words.title, body, this.#onClose) : nothing}`;
  }

  #renderBranch(branch: Branch): TemplateResult {
    const words = this.text.keep;
    const open = () => {
      this.dialog.close();
      this.raise({ type: 'openBranch', branch });
    };
    return html`<li>
      <div class="what">
        <b>${words.summary(branch.steps, new Date(branch.leftAt))}</b>
        ${this.#renderCommands(branch)}
      </div>
      <div class="buttons">
        <button @click=${open}>${words.openSaved}</button>
        ${this.renderDelete(branch, () => this.raise({ type: 'deleteBranch', branch }))}
      </div>
    </li>`;
  }

  /** The first and the last of those that the open branch lacks. */
  #renderCommands(branch: Branch): unknown {
    const all = this.#commands.get(branch) ?? commandsIn(branch.transcript, this.compared);
    this.#commands.set(branch, all);
    const line = (command?: string) => html`<code class="soft clipped">${command}</code>`;
    if (all.length <= 3) return all.map(line);
    const between = html`<span class="note">${this.text.time.branches.between(all.length - 2)}</span>`;
    return [line(all[0]), between, line(all.at(-1))];
  }

  static override styles = [
    shapes,
    dialogStyles,
    css`
      :host([hidden]) {
        display: none;
      }
      dialog {
        white-space: normal;
      }
      @container lab (width < 760px) {
        :host > button {
          padding-inline: var(--s2);
        }
        .count {
          display: none;
        }
      }
    `,
  ];
}
