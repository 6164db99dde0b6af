// Turns the code blocks that doc tools make of a fenced `redis` block into labs, whenever they appear.

import { textIn } from './source';

/** mdBook, Docusaurus and most others; reveal.js; MkDocs with a custom fence; VitePress and Jekyll. */
const CODE = [
  'pre > code:is(.language-redis, .lang-redis, .redis)',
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
  // A slide is laid out small and then scaled to the screen, with text several times the size of ours.
  if (code.closest('.reveal')) Object.assign(lab.style, { zoom: '1.3', marginBlock: '8px' });
  return { lab, block };
}

const hide = (element: HTMLElement): void => element.style.setProperty('display', 'none', 'important');
