// Draws Markdown's tokens. Lit writes every value as text, so markup in a lesson stays text too.

import { css, html, nothing, type TemplateResult } from 'lit';
import type { MarkedToken, Token, Tokens } from 'marked';
import { type Coloured, lua } from '../views/parts/lua';
import { nameOf } from '../views/parts/marks';
import { COLOURS } from '../session/client-labels';

type Drawn = TemplateResult | string | typeof nothing | Drawn[];

/** The names of `clients` get the colours that they have in the lab. */
export const prose = (tokens: Token[] = [], clients: string[] = []): Drawn =>
  (tokens as MarkedToken[]).map((token) => draw(token, clients));

const withNames = (text: string, clients: string[]): Drawn =>
  text
    .split(/(\w+)/)
    .map((name) => (clients.includes(name) ? nameOf({ name, colour: clients.indexOf(name) % COLOURS }) : name));

/** A browser would end a line after the hyphens of `--eval`. */
const withWholeOptions = (code: string): Drawn =>
  code.split(/(--\w+)/).map((piece, place) => (place % 2 ? html`<span class="option">${piece}</span>` : piece));

function draw(token: MarkedToken, clients: string[]): Drawn {
  switch (token.type) {
    case 'paragraph':
      return html`<p>${prose(token.tokens, clients)}</p>`;
    case 'heading':
      return html`<h3>${prose(token.tokens, clients)}</h3>`;
    case 'blockquote':
      return html`<blockquote>${prose(token.tokens, clients)}</blockquote>`;
    case 'list': {
      const items = token.items.map(({ tokens }) => html`<li>${prose(tokens, clients)}</li>`);
      // prettier-ignore
      return token.ordered ? html`<ol class="prose">${items}</ol>` : html`<ul class="prose">${items}</ul>`;
    }
    case 'table':
      return table(token);
    case 'code':
      return listing(token.lang === 'lua' ? lua(token.text) : token.text);
    case 'codespan':
      return html`<code>${withWholeOptions(token.text)}</code>`;
    case 'strong':
      return html`<b>${prose(token.tokens, clients)}</b>`;
    case 'em':
      return html`<i>${prose(token.tokens, clients)}</i>`;
    case 'link':
      return /^https?:\/\//i.test(token.href)
        ? html`<a href=${token.href} target="_blank" rel="noopener">${prose(token.tokens, clients)}</a>`
        : prose(token.tokens, clients);
    case 'text':
      return token.tokens ? prose(token.tokens, clients) : withNames(token.text, clients);
    case 'escape':
      return token.text;
    case 'br':
      return html`<br />`;
    case 'space':
    case 'checkbox':
    case 'def':
      return nothing;
    default:
      return token.raw;
  }
}

// prettier-ignore
const table = ({ header, rows }: Tokens.Table): TemplateResult => html`<table>
  <tr>${header.map(({ tokens }) => html`<th>${prose(tokens)}</th>`)}</tr>
  ${rows.map((row) => html`<tr>${row.map(({ tokens }) => html`<td>${prose(tokens)}</td>`)}</tr>`)}
</table>`;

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
