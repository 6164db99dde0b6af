// The line between two panes, which sets the size of one of them: ARIA's window splitter.

import { css, html, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';

const KEY_STEP = 24;

/** Tells `resize` with the pane's new size in CSS pixels, or with nothing to leave the size to the layout. */
@customElement('resplay-splitter')
export class Splitter extends View {
  /** An upright one sizes the pane before it, and a level one the pane after it. */
  @property({ type: Boolean }) upright = false;
  @given label = '';
  @given least = 0;
  /** How much of the parent is kept for the other pane. */
  @given kept = 0;
  @state() private size = 0;
  @state() private most = 0;
  #drag: { from: number; size: number } | undefined;
  readonly #observer = new ResizeObserver(() => this.#measure());

  get #pane(): HTMLElement {
    return (this.upright ? this.previousElementSibling : this.nextElementSibling) as HTMLElement;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#observer.observe(this.#pane);
    this.#observer.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#observer.disconnect();
  }

  #measure(): void {
    const side = this.upright ? 'offsetWidth' : 'offsetHeight';
    this.size = this.#pane[side];
    this.most = Math.max((this.closest('main')?.[side] ?? 0) - this.kept, this.least, this.size);
  }

  #resize(size: number): void {
    this.tell('resize', Math.round(Math.min(Math.max(size, this.least), this.most)));
  }

  /** Grows as the pane does. A pointer's place is not scaled by large type, and a pane's size is. */
  #placeOf({ clientX, clientY }: PointerEvent): number {
    return (this.upright ? clientX : -clientY) / Number(getComputedStyle(this).getPropertyValue('--zoom'));
  }

  #onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    this.#measure();
    this.#drag = { from: this.#placeOf(event), size: this.size };
    (event.target as Element).setPointerCapture(event.pointerId);
  }

  #onPointerMove(event: PointerEvent): void {
    const drag = this.#drag;
    if (drag && this.#placeOf(event) !== drag.from) this.#resize(drag.size + this.#placeOf(event) - drag.from);
  }

  #onKey(event: KeyboardEvent): void {
    this.#measure();
    const [shrink, grow] = this.upright ? ['ArrowLeft', 'ArrowRight'] : ['ArrowDown', 'ArrowUp'];
    const size = { [shrink]: this.size - KEY_STEP, [grow]: this.size + KEY_STEP, Home: 0, End: Infinity }[event.key];
    if (event.key === 'Enter') this.tell('resize');
    if (size === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#resize(size);
  }

  override render(): TemplateResult {
    return html`<div
      role="separator"
      tabindex="0"
      aria-label=${this.label}
      title=${this.text.panes.aboutSplitter}
      aria-orientation=${this.upright ? 'vertical' : 'horizontal'}
      aria-valuemin=${this.least}
      aria-valuemax=${this.most}
      aria-valuenow=${this.size}
      @pointerdown=${this.#onPointerDown}
      @pointermove=${this.#onPointerMove}
      @lostpointercapture=${() => (this.#drag = undefined)}
      @dblclick=${() => this.tell('resize')}
      @keydown=${this.#onKey}
    ></div>`;
  }

  static override styles = [
    shapes,
    css`
      div {
        position: relative;
        display: grid;
        place-content: center;
        height: 100%;
        border-radius: 6px;
        cursor: row-resize;
        touch-action: none;
        -webkit-user-select: none;
        user-select: none;
      }
      div:focus-visible {
        outline-offset: -2px;
      }
      div::before {
        content: '';
        width: 36px;
        height: 4px;
        border-radius: 2px;
        background: var(--wire);
      }
      div:is(:hover, :active)::before {
        background: var(--ink);
      }
      :host([upright]) div {
        cursor: col-resize;
      }
      :host([upright]) div::before {
        width: 4px;
        height: 36px;
      }
      /* A finger needs more to hold than the gap between the panes. */
      @media (pointer: coarse) {
        div::after {
          content: '';
          position: absolute;
          inset: -14px 30% -4px;
          z-index: 1;
        }
        :host([upright]) div::after {
          inset: 40% -10px;
        }
      }
    `,
  ];
}
