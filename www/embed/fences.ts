// Turns the code blocks that doc tools make of a fenced `redis` block into labs, whenever they appear.

import type { NoteLab } from '../engine/load';
import { type CodeBlock, codeBlocks } from './code-blocks';
import { labsOf, readsNotes } from './notes';

interface Conversion {
  lab: HTMLElementTagNameMap['resplay-lab'];
  block: HTMLElement;
}

/** Until Docusaurus sets this, React would take a lab for damage to the built page, and draw it all again. */
const HYDRATED = 'data-has-hydrated';

const conversions = new Map<Element, Conversion>();
/** The blocks that have been read as notes, whatever came of it. */
const read = new WeakSet<Element>();

export function convertFences(): void {
  convertAll();
  // It runs before the next drawing, so a page that a router swaps in never shows its plain blocks.
  const addsOrRemovesElement = ({ addedNodes, removedNodes }: MutationRecord) =>
    [...addedNodes, ...removedNodes].some((node) => node instanceof Element);
  const observer = new MutationObserver((records) => records.some(addsOrRemovesElement) && convertAll());
  observer.observe(document.body, { childList: true, subtree: true });
  new MutationObserver(convertAll).observe(document.documentElement, { attributeFilter: [HYDRATED] });
}

function convertAll(): void {
  if (document.documentElement.getAttribute(HYDRATED) === 'false') return;
  for (const [code, { lab, block }] of conversions) {
    if (code.isConnected && lab.isConnected) continue;
    lab.remove();
    block.style.removeProperty('display');
    conversions.delete(code);
    read.delete(code);
  }
  const blocks = codeBlocks();
  if (!readsNotes) return convertEach(blocks, []);
  if (blocks.every(({ code }) => read.has(code))) return;
  for (const { code } of blocks) read.add(code);
  // Without an engine, the labs of `redis` blocks say why they cannot run.
  const labs = labsOf(blocks).catch(() => []);
  void labs.then((all) => convertEach(blocks, all));
}

function convertEach(blocks: CodeBlock[], labs: (NoteLab | null)[]): void {
  for (const [index, { code, frame, language, text }] of blocks.entries()) {
    if (conversions.has(code) || !code.isConnected) continue;
    const lab = labs[index] ?? (language === 'redis' && { transcript: text(), asides: '' });
    if (lab) conversions.set(code, convert(frame, lab));
  }
}

/** The block is hidden and not replaced, since the tool's own scripts still look for it. */
function convert(frame: HTMLElement, { transcript, asides }: NoteLab): Conversion {
  const lab = document.createElement('resplay-lab');
  if (asides) {
    const intro = Object.assign(document.createElement('div'), { slot: 'intro', textContent: asides });
    intro.style.cssText =
      'font: 13px/20px monospace; margin: 0 13px 6px; white-space: pre-wrap; overflow-wrap: anywhere';
    lab.append(intro);
  }
  lab.source = transcript;
  // Otherwise dragging in the lab turns a reveal.js slide.
  lab.toggleAttribute('data-prevent-swipe');
  if (frame.matches('div[class*="language-"]')) {
    // Vue takes over a built page by counting its blocks, so the lab must not be one more of them.
    for (const child of frame.children) if (child instanceof HTMLElement) hide(child);
    frame.style.cssText += 'color: inherit; background: none; box-shadow: none; overflow: visible; margin-inline: 0';
    frame.append(lab);
  } else {
    hide(frame);
    frame.after(lab);
  }
  return { lab, block: frame };
}

const hide = (element: HTMLElement): void => element.style.setProperty('display', 'none', 'important');
