// Turns the code blocks that doc tools make of a fenced `redis` block into labs, whenever they appear.

import { type CodeBlock, codeBlocks } from './code-blocks';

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
  for (const block of codeBlocks()) {
    if (block.language === 'redis' && !conversions.has(block.code)) conversions.set(block.code, convert(block));
  }
}

/** The block is hidden and not replaced, since the tool's own scripts still look for it. */
function convert({ frame, text }: CodeBlock): Conversion {
  const lab = document.createElement('resplay-lab');
  lab.source = text();
  // Otherwise dragging in the lab turns a reveal.js slide.
  lab.toggleAttribute('data-prevent-swipe');
  if (frame.matches('div[class*="language-"]')) {
    // Vue and React take over a built page by counting its blocks, so the lab must not be one more of them.
    for (const child of frame.children) if (child instanceof HTMLElement) hide(child);
    Object.assign(frame.style, { background: 'none', boxShadow: 'none', overflow: 'visible', marginInline: '0' });
    frame.append(lab);
  } else {
    hide(frame);
    frame.after(lab);
  }
  return { lab, block: frame };
}

const hide = (element: HTMLElement): void => element.style.setProperty('display', 'none', 'important');
