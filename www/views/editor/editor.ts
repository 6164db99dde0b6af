// An editor for a Lua file or a part of a race, on CodeMirror.
// It raises `edit` with the new source, `run` on Ctrl+Enter, and `breakpoints` at each change to those.

import { css } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { Ask } from '../../session/frame';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import type { CodeView } from './code-view';
import type { Draft } from './draft';

export interface Edited {
  /** Its key among the drafts, which stays the same through renaming and editing. */
  id: number | string;
  name: string;
  source: string;
  /** Without them, none can be set. */
  breakpoints?: number[];
  /** It is not Lua, but lines as a terminal takes them. */
  holdsCommands?: boolean;
}

/** The cursor and undo history of each document that has been open. */
export type Drafts = Map<Edited['id'], Draft>;

@customElement('resplay-editor')
export class Editor extends View {
  @given query!: Ask;
  @given drafts!: Drafts;
  @given file!: Edited;
  @given faultyLine: number | undefined;
  @given currentLine: number | undefined;
  /** The instructions that each line has used in the debugger. */
  @given costs: number[] | undefined;
  #CodeView: typeof CodeView | undefined;
  #view: CodeView | undefined;

  override focus(): void {
    this.#view?.focus();
  }

  /** Puts the cursor at the start of a line. */
  goTo(line: number): void {
    this.#view?.goTo(line);
  }

  search(): void {
    this.#view?.search();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  /** A view listens to the window, which would keep it for ever. */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#view?.destroy();
    this.#view = undefined;
  }

  /** The import makes no request. The bundle holds CodeMirror, and runs none of it until now. */
  protected override async scheduleUpdate(): Promise<void> {
    this.#CodeView ??= (await import('./code-view')).CodeView;
    await super.scheduleUpdate();
  }

  override updated(): void {
    if (!this.#CodeView || !this.isConnected) return;
    const { text, query, drafts, file, faultyLine, currentLine, costs } = this;
    this.#view ??= new this.#CodeView(this.renderRoot as ShadowRoot, (type, detail) => this.tell(type, detail));
    this.#view.show({ text, query, drafts, file, faultyLine, currentLine, costs });
  }

  static override styles = [
    shapes,
    css`
      :host {
        --size: 13px;
        display: grid;
        grid-template: minmax(0, 1fr) / minmax(0, 1fr);
        min-height: 0;
      }
      /* iOS zooms into a field whose text is smaller. */
      @media (pointer: coarse), (width < 600px) {
        :host {
          --size: 16px;
        }
      }
    `,
  ];
}
