// The script files that `redis-cli --eval` can run.

import { css, html, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { command, iconButton } from '../marks';
import { nameField } from '../name-field';
import type { ScriptFile } from '../session/frame';
import { tabs } from '../tabs';
import { shapes } from '../theme';
import { given, View } from '../view';
import './editor';
import type { Editor } from './editor';

@customElement('resplay-files')
export class Files extends View {
  @given files: ScriptFile[] = [];
  @given openFile: string | undefined;
  @state() private isRenaming = false;
  @query('resplay-editor') private editor!: Editor | null;

  #remove({ name, source }: ScriptFile): void {
    if (!source.trim() || confirm(this.text.files.confirmRemove(name))) this.raise({ type: 'removeFile', name });
  }

  override render(): TemplateResult {
    const words = this.text.files;
    const file = this.files.find(({ name }) => name === this.openFile);
    const add = iconButton('plus', words.add, () => this.raise({ type: 'addFile' }));
    if (!file) return html`<div class="bar"><span class="note">${words.none}</span>${add}</div>`;
    const renamed = (to: string | undefined, byKey: boolean) => {
      this.isRenaming = false;
      if (to) this.raise({ type: 'renameFile', name: file.name, to });
      if (byKey) this.editor?.focus();
    };
    const all = this.files.map(({ name }) => ({ id: name, label: name }));
    return html`
      <div class="bar">
        <h3 class="note">${words.title}</h3>
        ${
          this.isRenaming
            ? nameField(words.rename(file.name), file.name, renamed)
            : tabs(words.title, all, file.name, (name) => this.raise({ type: 'openFile', name }))
        }
        ${add} ${iconButton('pencil', words.rename(file.name), () => (this.isRenaming = true))}
        ${iconButton('cross', words.remove(file.name), () => this.#remove(file))}
      </div>
      <resplay-editor .text=${this.text} .file=${file}></resplay-editor>
      <p class="usage note">${words.usage(command(['redis-cli', '--eval', file.name, 'key', ',', 'arg']))}</p>
    `;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: grid;
        grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
      }
      .bar {
        display: flex;
        align-items: center;
        height: 38px;
        padding: 0 var(--s1);
        border-bottom: 1px solid var(--line);
      }
      .bar > :is(span, input, [role='tablist']) {
        flex: 1;
        min-width: 0;
      }
      .bar > .note {
        padding: 0 var(--s2);
        font-weight: 400;
        white-space: nowrap;
      }
      [role='tab'] {
        --who: var(--ink);
        padding-block: var(--s2);
        font: 13px/21px var(--mono);
      }
      .usage {
        padding: 6px var(--s3);
        border-top: 1px solid var(--line);
      }
      .usage code {
        color: var(--ink);
        font-size: 12px;
      }
    `,
  ];
}
