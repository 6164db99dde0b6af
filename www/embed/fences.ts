// Turns the code blocks that doc tools make of a fenced `redis` block into labs, whenever they appear.

import { textIn } from './source';

/** mdBook and reveal.js, which adds a copy for each stage of highlighting; MkDocs with a custom fence; VitePress. */
const CODE = [
  'pre > code:first-of-type:is(.language-redis, .redis)',
  'pre.language-redis > code',
  'div.language-redis pre > code',
].join();

interface Conversion {
  lab: HTMLElementTagNameMap['resplay-lab'];
  block: HTMLElement;
}

const conversions = new Map<Element, Conversion>();

export function convertFences(): void {
  convertAll();
  // It runs before the next drawing, so a page that a router swaps in never shows its plain blocks.
  const addsOrRemovesElement = ({ addedNodes, removedNodes }: MutationRecord) =>
    [...addedNodes, ...removedNodes].some((node) => node instanceof Element);
  const observer = new MutationObserver((records) => records.some(addsOrRemovesElement) && convertAll());
  observer.observe(document.body, { childList: true, subtree: true });
}

function convertAll(): void {
  for (const [code, { lab, block }] of conversions) {
    if (code.isConnected && lab.isConnected) continue;
    lab.remove();
    block.style.removeProperty('display');
    conversions.delete(code);
  }
  for (const code of document.querySelectorAll(CODE)) {
    if (!conversions.has(code) && !code.closest('resplay-lab, .resplay-off')) conversions.set(code, convert(code));
  }
}

/** The block is hidden and not replaced, since the tool's own scripts still look for it. */
function convert(code: Element): Conversion {
  const lab = document.createElement('resplay-lab');
  lab.source = textIn(code).trimEnd();
  // Otherwise dragging in the lab turns a reveal.js slide.
  lab.toggleAttribute('data-prevent-swipe');
  const wrapper = code.closest<HTMLElement>('div.language-redis');
  const block = code.parentElement as HTMLElement;
  if (wrapper) {
    // Vue takes over a built page by counting its blocks, so the lab must not be one more of them.
    for (const child of wrapper.children) if (child instanceof HTMLElement) hide(child);
    Object.assign(wrapper.style, { background: 'none', overflow: 'visible', marginInline: '0' });
    wrapper.append(lab);
  } else {
    hide(block);
    block.after(lab);
  }
  return { lab, block };
}

const hide = (element: HTMLElement): void => element.style.setProperty('display', 'none', 'important');
