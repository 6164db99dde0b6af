// Draws parsed Markdown. Lit writes every value as text, so markup in a lesson stays text too.

import { css, html, nothing, type TemplateResult } from 'lit';
import { type Piece, plainText } from '../lesson/markdown';
import { type Coloured, lua } from '../views/parts/lua';
import { nameOf } from '../views/parts/marks';
import { COLOURS } from '../session/client-labels';

type Drawn = TemplateResult | string | typeof nothing | Drawn[];

/** The names of `clients` get the colours that they have in the lab. */
export const prose = (pieces: Piece[] = [], clients: string[] = []): Drawn =>
  pieces.map((piece) => draw(piece, clients));

const withNames = (text: string, clients: string[]): Drawn =>
  text
    .split(/(\w+)/)
    .map((name) => (clients.includes(name) ? nameOf({ name, colour: clients.indexOf(name) % COLOURS }) : name));

/** A browser would end a line after the hyphens of `--eval`. */
const withWholeOptions = (code: string): Drawn =>
  code.split(/(--\w+)/).map((piece, place) => (place % 2 ? html`<span class="option">${piece}</span>` : piece));

function draw({ type, token, children }: Piece, clients: string[]): Drawn {
  const inside = prose(children, type === 'th' || type === 'td' ? [] : clients);
  // prettier-ignore
  switch (type) {
    case 'paragraph': return token.hidden ? inside : html`<p>${inside}</p>`;
    case 'heading': return html`<h3>${inside}</h3>`;
    case 'blockquote': return html`<blockquote>${inside}</blockquote>`;
    case 'bullet_list': return html`<ul class="prose">${inside}</ul>`;
    case 'ordered_list': return html`<ol class="prose" start=${token.attrGet('start') ?? nothing}>${inside}</ol>`;
    case 'list_item': return html`<li>${inside}</li>`;
    case 'table': return html`<table>${inside}</table>`;
    case 'tr': return html`<tr>${inside}</tr>`;
    case 'th': return html`<th>${inside}</th>`;
    case 'td': return html`<td>${inside}</td>`;
    case 'fence':
    case 'code_block': return code(token.content.replace(/\n$/, ''), token.info);
    case 'code_inline': return html`<code>${withWholeOptions(token.content)}</code>`;
    case 'strong': return html`<b>${inside}</b>`;
    case 'em': return html`<i>${inside}</i>`;
    case 'link': return link(String(token.attrGet('href')), inside);
    case 'image': return `![${plainText(children)}](${token.attrGet('src')})`;
    case 'text': return withNames(token.content, clients);
    case 'softbreak': return '\n';
    case 'hardbreak': return html`<br />`;
    case 'hr': return html`<hr />`;
    default: return inside;
  }
}

const code = (text: string, info: string): Drawn => listing(/^\s*lua\b/i.test(info) ? lua(text) : text);

const link = (address: string, words: Drawn): Drawn =>
  /^https?:\/\//i.test(address) ? html`<a href=${address} target="_blank" rel="noopener">${words}</a>` : words;

export const listing = (code: string | Coloured): TemplateResult => html`<pre><code>${code}</code></pre>`;

export const proseStyles = css`
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--s3);
  }
  .row {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--s2);
  }
  :is(p, li, label) code {
    padding: 1px 3px;
    border-radius: 4px;
    background: color-mix(in srgb, var(--ink) 7%, transparent);
    overflow-wrap: break-word;
    -webkit-box-decoration-break: clone;
    box-decoration-break: clone;
  }
  .option {
    white-space: nowrap;
  }
  .prose {
    display: grid;
    gap: var(--s1);
    padding-inline-start: 1.4em;
    list-style: revert;
  }
  pre {
    padding: var(--s2);
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--card);
    white-space: pre-wrap;
  }
  pre code {
    display: block;
    font-size: 12px;
  }
  table {
    border-collapse: collapse;
    font-size: 13px;
    line-height: 1.35;
  }
  th,
  td {
    padding: 6px var(--s2) 6px 0;
    border-bottom: 1px solid var(--line);
    text-align: start;
    vertical-align: top;
  }
  blockquote {
    padding-inline-start: var(--s3);
    border-inline-start: 3px solid var(--line);
  }
  a {
    color: inherit;
  }
  a.button {
    padding: var(--s1) var(--s3);
    border: 1px solid var(--ink);
    border-radius: 8px;
    background: var(--ink);
    color: var(--card);
    font-size: 14px;
    font-weight: 600;
    text-decoration: none;
    white-space: nowrap;
  }
`;
