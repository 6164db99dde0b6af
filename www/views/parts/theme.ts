// The colours, the spacing scale and the few shapes that every part of the page shares.

import { css } from 'lit';

const light = css`
  color-scheme: light;
  --page: #f6f6f4;
  --card: #fff;
  --line: #e1e1dc;
  --ink: #1c1d21;
  --soft: #62656e;
  --wire: #b4b7bf;
  --brand: #c6302b;
  --good: #1a7431;
  --colour-0: #1f63d6;
  --colour-1: #08755c;
  --colour-2: #a3560a;
  --colour-3: #7a3fd0;
  --colour-4: #b8287a;
  --colour-5: #0b6f8f;
  --colour-6: #5f6f0a;
  --colour-7: #7d5546;
`;

const dark = css`
  color-scheme: dark;
  --page: #121317;
  --card: #1b1d22;
  --line: #2d3038;
  --ink: #e9eaed;
  --soft: #9da1ac;
  --wire: #565b68;
  --brand: #ff7a70;
  --good: #6fd587;
  --colour-0: #7db0ff;
  --colour-1: #4fd1ab;
  --colour-2: #f2b05e;
  --colour-3: #c3a0ff;
  --colour-4: #ff93c9;
  --colour-5: #62cdee;
  --colour-6: #bccf5c;
  --colour-7: #d8b3a3;
`;

/**
 * Set once, on the page or an embed. Custom properties reach into every shadow root below it. The colours are the
 * system's, unless the element has the class `light` or `dark`.
 */
export const tokens = css`
  :host {
    ${light}
    --mono: ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
    --s1: 4px;
    --s2: 8px;
    --s3: 12px;
    --s4: 16px;
    --s5: 24px;
    --zoom: 1;
    --large: 1;
    zoom: var(--zoom);
    color: var(--ink);
    font:
      15px/1.5 system-ui,
      sans-serif;
  }
  :host(.dark) {
    ${dark}
  }
  @media (prefers-color-scheme: dark) {
    :host(:not(.light)) {
      ${dark}
    }
  }
  /* Large type is as large as leaves the wide layout its room. */
  @media (width >= 600px) {
    :host {
      --large: 1.25;
    }
  }
  @media (width >= 1400px) {
    :host {
      --large: 1.35;
    }
  }
  @media (width >= 1800px) {
    :host {
      --large: 1.55;
    }
  }
`;

export const shapes = css`
  * {
    box-sizing: border-box;
    margin: 0;
  }
  [hidden] {
    display: none !important;
  }
  :focus-visible {
    outline: 2px solid var(--ink);
    outline-offset: 1px;
  }
  ol,
  ul {
    padding: 0;
    list-style: none;
  }
  code {
    font: 13px/1.55 var(--mono);
    overflow-wrap: anywhere;
    unicode-bidi: isolate;
  }

  .colour-0 {
    --who: var(--colour-0);
  }
  .colour-1 {
    --who: var(--colour-1);
  }
  .colour-2 {
    --who: var(--colour-2);
  }
  .colour-3 {
    --who: var(--colour-3);
  }
  .colour-4 {
    --who: var(--colour-4);
  }
  .colour-5 {
    --who: var(--colour-5);
  }
  .colour-6 {
    --who: var(--colour-6);
  }
  .colour-7 {
    --who: var(--colour-7);
  }
  .colour-none {
    --who: var(--soft);
  }
  .name {
    color: var(--who);
    font-weight: 700;
    unicode-bidi: isolate;
  }

  .lua-keyword {
    color: var(--colour-3);
  }
  .lua-string {
    color: var(--colour-1);
  }
  .lua-number {
    color: var(--colour-2);
  }
  .lua-comment,
  .soft {
    color: var(--soft);
  }
  .note {
    color: var(--soft);
    font-size: 13px;
  }
  .good {
    --tone: var(--good);
  }
  .bad {
    --tone: var(--brand);
  }
  .clipped {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .spread {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: var(--s2);
  }
  .unseen {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
  .card {
    background: var(--card);
    border: 1px solid var(--line);
    border-radius: 12px;
  }
  .chip {
    padding: 1px var(--s2);
    border: 1px solid var(--tone, var(--line));
    border-radius: 99px;
    color: var(--tone, var(--soft));
    font-size: 12px;
    font-weight: 400;
  }
  .verdict {
    padding: var(--s2) var(--s3);
    border-radius: 8px;
    background: color-mix(in srgb, var(--tone, var(--soft)) 10%, var(--card));
    font-size: 14px;
  }
  .verdict > b:first-child {
    color: var(--tone, var(--ink));
  }

  button,
  select,
  input {
    padding: var(--s1) var(--s3);
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--card);
    color: inherit;
    font: inherit;
    font-size: 14px;
  }
  /* WebKit gives the system's own look a height and a colour that fit no button. */
  select {
    padding-right: 22px;
    background:
      conic-gradient(from -45deg at bottom, currentColor 90deg, transparent 0) right 8px center / 8px 4px no-repeat,
      var(--card);
    appearance: none;
  }
  /* iOS zooms in on a field whose text is smaller than this. */
  @media (pointer: coarse) {
    input,
    select,
    textarea,
    [contenteditable] {
      font-size: max(16px, 1em) !important;
    }
  }
  ::placeholder {
    color: var(--soft);
    opacity: 1;
  }
  button,
  select {
    cursor: pointer;
  }
  button:hover,
  select:hover {
    border-color: var(--wire);
  }
  button:disabled {
    color: var(--wire);
    cursor: default;
  }
  button.main {
    border-color: var(--ink);
    background: var(--ink);
    color: var(--card);
    font-weight: 600;
  }
  button.quiet {
    border-color: transparent;
    background: none;
  }
  button.quiet:hover {
    background: var(--page);
  }
  button.icon {
    display: grid;
    flex: none;
    place-items: center;
    width: 28px;
    height: 28px;
    padding: 0;
    color: var(--soft);
  }
  button.icon.quiet[aria-pressed='true'] {
    background: var(--ink);
    color: var(--card);
  }
  svg.icon {
    width: 16px;
    height: 16px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  [role='tablist'] {
    display: flex;
    min-width: 0;
    overflow-x: auto;
    scrollbar-width: none;
  }
  [role='tab'] {
    flex: none;
    padding: 10px var(--s3);
    border: 0;
    border-radius: 0;
    background: none;
    color: var(--soft);
    font-size: 15px;
    outline-offset: -4px;
  }
  [role='tab'][aria-selected='true'] {
    box-shadow: inset 0 -2px var(--who, var(--brand));
    color: var(--ink);
    font-weight: 600;
  }

  .disc {
    display: grid;
    place-items: center;
    width: var(--disc, 56px);
    height: var(--disc, 56px);
    padding: 0 2px;
    border-radius: 50%;
    background: var(--who);
    color: var(--card);
    font-size: 14px;
    font-weight: 700;
  }
  .disc > * {
    max-width: 100%;
  }
  .disc > .long {
    max-height: 3.3em;
    padding-inline: 2px;
    overflow: hidden;
    font-size: calc(var(--disc, 56px) / 5);
    line-height: 1.1;
    overflow-wrap: anywhere;
    text-align: center;
    white-space: normal;
  }
  .box {
    display: grid;
    place-items: center;
    height: 40px;
    padding: 0 var(--s2);
    border: 2px solid var(--wire);
    border-radius: 10px;
    background: var(--card);
  }
  .box > code {
    max-width: 100%;
    font-size: 14px;
  }
  .box.lit {
    border-color: var(--who);
  }

  .empty {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: var(--s2);
    min-height: 100%;
    padding: var(--s4);
    text-align: center;
  }
  .empty > b {
    font-size: 18px;
  }
  .empty > p {
    max-width: 34em;
    color: var(--soft);
    line-height: 1.8;
  }
  .empty code {
    padding: 2px 6px;
    border-radius: 6px;
    background: var(--page);
    color: var(--ink);
    white-space: nowrap;
  }

  @media (prefers-reduced-motion: reduce) {
    *,
    ::before,
    ::after {
      animation: none !important;
      transition: none !important;
    }
  }
`;
