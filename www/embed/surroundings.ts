// What a lab takes from the page around it when its author chose nothing: the language, and light or dark.

import { type Language, preferredLanguage } from '../text/languages';

export function languageAround(lab: Element, chosen: string | undefined): Language {
  const tag = chosen || lab.closest('[lang]')?.getAttribute('lang');
  // `Intl` throws on what is not quite a tag.
  const wish = tag?.replaceAll('_', '-').match(/^(en|zh)(-[a-z]{4})?(-[a-z]{2})?(?=-|$)/i)?.[0];
  return preferredLanguage(wish ? [wish] : navigator.languages);
}

let probe: CanvasRenderingContext2D | null | undefined;

/** Doc tools mark their dark themes each in its own way, but all of them make the text light. */
export function themeAround(lab: Element): 'light' | 'dark' {
  // Only a canvas turns every notation of a colour into numbers.
  probe ??= document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  if (!probe) return 'light';
  probe.clearRect(0, 0, 1, 1);
  probe.fillStyle = getComputedStyle(lab).color;
  probe.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = probe.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.6 * green + 0.1 * blue > 128 ? 'dark' : 'light';
}

/** Calls `changed` whenever the host may have switched its theme or language, until `signal` is aborted. */
export function watchSurroundings(changed: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(changed);
  for (const root of [document.documentElement, document.body]) observer.observe(root, { attributes: true });
  signal.addEventListener('abort', () => observer.disconnect());
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', changed, { signal });
  // A host that fades to its new colours still has the old ones when its class changes.
  const faded = ({ propertyName }: TransitionEvent) => propertyName === 'color' && changed();
  document.addEventListener('transitionend', faded, { signal });
}
