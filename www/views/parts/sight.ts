// Scrolling to what just acted. `scrollIntoView` would also scroll the page that an embed stands in.

const parentOf = (element: Element): HTMLElement | undefined =>
  element.parentElement ?? ((element.getRootNode() as ShadowRoot).host as HTMLElement | undefined);

/** Scrolls the lab's own panes as little as shows `element`, or as much of its start as there is room for. */
export function bringIntoSight(element: Element | null | undefined): void {
  if (!element?.getClientRects().length) return;
  for (let pane = parentOf(element); pane && !pane.matches('resplay-lab'); pane = parentOf(pane)) {
    if (pane.scrollHeight <= pane.clientHeight || getComputedStyle(pane).overflowY !== 'auto') continue;
    const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
    const distance = Math.min(inner.top - outer.top, Math.max(inner.bottom - outer.bottom, 0));
    // Large type and slides scale the rectangles, and not the scroll position.
    pane.scrollTop += (distance * pane.offsetHeight) / outer.height;
  }
}
