// Where the user is typing.

/** The field that has the focus, if it is inside `root`, however many shadow roots down. */
export function focusedField(root: ShadowRoot): HTMLElement | undefined {
  const focused = root.activeElement;
  if (focused?.shadowRoot) return focusedField(focused.shadowRoot);
  const isField = focused instanceof HTMLElement && focused.matches('input, textarea, select, [contenteditable]');
  return isField ? focused : undefined;
}
