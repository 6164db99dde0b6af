// The programs' open connections. Those of a large pool are folded into one line.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Program } from '../../engine/load';
import { labelOf } from '../../session/watch/rows';
import { iconButton, nameOf } from '../parts/marks';
import { shapes } from '../parts/theme';
import { WatchView } from './view';

/** A larger pool is folded. */
const SMALL_POOL = 3;
/** Of the pools, and of an opened pool's connections. */
const MOST_LISTED = 200;

@customElement('resplay-connections')
export class Connections extends WatchView {
  @state() private opened: string | undefined;

  override render(): TemplateResult {
    const { words } = this;
    const programs = this.state.link === 'stopped' ? [] : (this.state.traffic?.programs ?? []);
    const pools = new Map<string, Program[]>();
    for (const [program] of programs) {
      if (!pools.get(program.pool)?.push(program)) pools.set(program.pool, [program]);
    }
    return html`<section aria-labelledby="title">
      <div class="spread">
        <h2 id="title">${words.connections} <span class="soft">${this.text.number(programs.length)}</span></h2>
        <slot></slot>
      </div>
      <ul ?hidden=${programs.length === 0}>
        ${[...pools].slice(0, MOST_LISTED).map(([pool, members]) => this.#renderPool(pool, members))}
      </ul>
    </section>`;
  }

  #renderPool(pool: string, members: Program[]): unknown[] {
    const [isLarge, isOpen] = [members.length > SMALL_POOL, this.opened === pool];
    const toggle = html`<li>
      <button class="quiet pool" aria-expanded=${isOpen} @click=${() => (this.opened = isOpen ? undefined : pool)}>
        <b class="clipped">${pool}</b> <span class="soft">×${this.text.number(members.length)}</span>
      </button>
    </li>`;
    const listed = isLarge && !isOpen ? [] : members.slice(0, MOST_LISTED);
    return [
      isLarge ? toggle : nothing,
      repeat(
        listed,
        ({ terminal }) => terminal,
        (program) => this.#renderProgram(program),
      ),
    ];
  }

  #renderProgram(program: Program): TemplateResult {
    const { words, watch } = this;
    return html`<li>
      <button class="quiet clipped" title=${words.show(program.name)} @click=${() => watch.showProgram(program)}>
        ${nameOf(labelOf(program))}
      </button>
      ${this.state.isAside ? nothing : iconButton('power', words.drop(program.name), () => watch.drop(program))}
    </li>`;
  }

  static override styles = [
    shapes,
    css`
      h2 {
        font-size: 15px;
      }
      h2 span {
        font-weight: 400;
      }
      ul {
        display: flex;
        flex-wrap: wrap;
        gap: var(--s1);
        max-height: 104px;
        margin-top: var(--s1);
        overflow-y: auto;
        scrollbar-width: thin;
      }
      li {
        display: flex;
        max-width: 100%;
        border: 1px solid var(--line);
        border-radius: 8px;
        background: var(--card);
      }
      li button:not(.icon) {
        padding: 2px var(--s2);
        font-size: 13px;
      }
      li button {
        outline-offset: -2px;
      }
      .pool {
        display: flex;
        align-items: center;
        gap: var(--s1);
        min-width: 0;
        min-height: 28px;
      }
      .pool::after {
        content: '';
        width: 8px;
        height: 4px;
        background: conic-gradient(from -45deg at bottom, var(--soft) 90deg, transparent 0);
      }
      .pool[aria-expanded='true']::after {
        rotate: 180deg;
      }
    `,
  ];
}
