// The size of a view that lays itself out by it.

import type { ReactiveController, ReactiveElement } from 'lit';

/** Both sides are 0 until the view has been laid out. It is drawn again whenever they change. */
export class Size implements ReactiveController {
  width = 0;
  height = 0;
  readonly #view: ReactiveElement;
  /** Drawing may resize the view again, which an observer takes for an error within the same frame. */
  readonly #observer = new ResizeObserver(() => requestAnimationFrame(() => this.#measure()));

  constructor(view: ReactiveElement) {
    this.#view = view;
    view.addController(this);
  }

  hostConnected(): void {
    this.#observer.observe(this.#view);
  }

  hostDisconnected(): void {
    this.#observer.disconnect();
  }

  #measure(): void {
    [this.width, this.height] = [this.#view.clientWidth, this.#view.offsetHeight];
    this.#view.requestUpdate();
  }
}
