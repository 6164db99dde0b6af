// Whether a phone's keyboard is up, and what it covers.
// Android shrinks the window for it. iOS keeps the window's size, and shrinks and pans only the visual viewport.

import type { ReactiveController, ReactiveElement } from 'lit';
import { focusedField } from '../parts/focus';

/** A browser's own bars come and go too, but are lower than this. */
const LOWEST_KEYBOARD = 150;

export class ScreenKeyboard implements ReactiveController {
  /** Absent while the keyboard is down. The two lengths are the parts of the window that cannot be seen. */
  up: { isForPrompt: boolean; above: number; below: number } | undefined;
  readonly #host: ReactiveElement;
  #listening: AbortController | undefined;
  #window = { width: 0, fullHeight: 0 };

  constructor(host: ReactiveElement) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    const { signal } = (this.#listening = new AbortController());
    const measure = () => this.#measure();
    visualViewport?.addEventListener('resize', measure, { signal });
    visualViewport?.addEventListener('scroll', measure, { signal });
    this.#host.renderRoot.addEventListener('focusin', measure, { signal });
    this.#measure();
  }

  hostDisconnected(): void {
    this.#listening?.abort();
  }

  #measure(): void {
    if (!visualViewport || !matchMedia('(pointer: coarse)').matches) return;
    const { height, offsetTop, scale, width } = visualViewport;
    const windowWidth = Math.round(width * scale);
    const isTurned = Math.abs(windowWidth - this.#window.width) > 1;
    this.#window = { width: windowWidth, fullHeight: Math.max(innerHeight, isTurned ? 0 : this.#window.fullHeight) };

    const root = this.#host.renderRoot as ShadowRoot;
    const before = this.up;
    // A pinch also shrinks the viewport, and the layout must hold still under it.
    const isUp = scale < 1.05 && height < this.#window.fullHeight - LOWEST_KEYBOARD;
    // A tap on a button takes the focus before the keyboard goes, and the button must not move from under the finger.
    const isForPrompt = focusedField(root) ? root.activeElement?.matches('resplay-terminals') : before?.isForPrompt;
    this.up =
      isUp && isForPrompt !== undefined
        ? { isForPrompt, above: offsetTop, below: Math.max(innerHeight - offsetTop - height, 0) }
        : undefined;
    if (before || this.up) this.#host.requestUpdate();
  }
}
