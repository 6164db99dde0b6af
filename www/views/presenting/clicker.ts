// The keys that a presenter's clicker sends.

const PAGES: Record<string, 'next' | 'back'> = { PageDown: 'next', PageUp: 'back' };
const SIDEWAYS: Record<string, 'next' | 'back'> = { ArrowRight: 'next', ArrowLeft: 'back' };
const UPRIGHT: Record<string, 'next' | 'back'> = { ArrowDown: 'next', ArrowUp: 'back' };

/** Arrows stay with whatever has a use for them. An empty prompt needs only up and down, for its history. */
export function moveFor(event: KeyboardEvent): 'next' | 'back' | undefined {
  const [{ key }, [target]] = [event, event.composedPath()];
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.isComposing) return undefined;
  if (target instanceof HTMLTextAreaElement && target.value === '') return PAGES[key] ?? SIDEWAYS[key];
  const usesArrows =
    target instanceof HTMLElement &&
    (target.isContentEditable || target.matches('textarea, input, select, [role=tab]'));
  return usesArrows ? PAGES[key] : (PAGES[key] ?? SIDEWAYS[key] ?? UPRIGHT[key]);
}
