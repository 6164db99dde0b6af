// The Servers view: the servers along their links, and the writes that a failover has lost.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { KeyComparison, NetworkSnapshot, ServerSummary } from '../../engine/load';
import type { ServerStep } from '../../session/recap/servers';
import { command, emptyPanel, icon, iconButton } from '../parts/marks';
import { Size } from '../parts/size';
import { shapes } from '../parts/theme';
import { Panel, panelStyles } from '../stage/panel';
import './actions';
import { mainAction, type ServerActions } from './actions';
import { cardStyles, renderClients, renderKeys, renderProgress, roleOf, rowsWithin } from './card';
import { type LinkContext, linkStyles, renderLink, renderLinkControls } from './link';
import { addition, intentOf, newReplica } from './steps';
import { type Branch, forestOf, layoutOf, portsOf } from './tree';

const portOf = ({ server }: Branch) => server.port;

interface Drawing extends LinkContext {
  rows: KeyComparison['rows'];
  /** How many of them a card has room for. */
  keyRows: number;
}

@customElement('resplay-servers')
export class Servers extends Panel {
  @query('resplay-server-actions') private actions!: ServerActions;
  readonly #size = new Size(this);
  /** The place of what had the focus among the buttons and lists, while the view is drawn anew. */
  #focusedPlace = -1;

  readonly #take = (step: ServerStep): void => this.raise(intentOf(step));

  get #controls(): HTMLElement[] {
    return [...this.renderRoot.querySelectorAll<HTMLElement>('button:enabled, select')];
  }

  override willUpdate(): void {
    const focused = this.shadowRoot?.activeElement;
    this.#focusedPlace = focused ? this.#controls.indexOf(focused as HTMLElement) : -1;
  }

  /** A step can take away the very button that asked for it. */
  override updated(): void {
    if (this.#focusedPlace < 0 || this.shadowRoot?.activeElement) return;
    const controls = this.#controls;
    (controls[this.#focusedPlace] ?? controls.at(-1))?.focus({ preventScroll: true });
  }

  override render(): TemplateResult {
    const { text, frame } = this;
    const { network } = frame;
    return html`<div class="view">
      ${network ? [this.#renderLost(network), this.#renderPicture(network)] : emptyPanel(text.servers.empty)}
      <div class="adding">
        ${this.#renderAddition(text.servers.addReplica, true)} ${this.#renderAddition(text.servers.addServer, false)}
      </div>
      <resplay-server-actions .text=${text} .frame=${frame}></resplay-server-actions>
    </div>`;
  }

  #renderAddition(label: string, isReplica: boolean): TemplateResult {
    const step = isReplica ? newReplica(this.frame) : addition(this.frame.network, this.frame.port, null);
    return html`<button class="quiet" ?disabled=${!step} @click=${() => step && this.#take(step)}>
      ${icon('plus')}${label}
    </button>`;
  }

  #renderPicture(network: NetworkSnapshot): TemplateResult {
    const words = this.text.servers;
    const { trees, otherLinks } = forestOf(network, this.frame.serversRecap.primaries);
    const { isAcross, isFlat, card, link, keyRows, writes } = layoutOf(trees, this.#size.width || Infinity);
    const rows = this.frame.query({ type: 'comparedKeys' }).rows;
    const drawing = { words, frame: this.frame, network, rows, keyRows, room: writes, take: this.#take };
    return html`<div
      class="picture ${isAcross ? 'across' : 'downward'} ${isFlat ? 'flat' : ''}"
      .style=${`--server: ${card}px; --link: ${link}px`}
    >
      <ul class="trees">
        ${repeat(trees, portOf, (tree) => this.#renderBranch(tree, { ...drawing, rows: rowsWithin(portsOf(tree), rows) }))}
      </ul>
      ${otherLinks.map(
        (link) =>
          html`<div class="other note" role="group" aria-label=${words.link(...link.ports)}>
            ${words.link(...link.ports)} ${renderLinkControls(link, drawing)}
          </div>`,
      )}
    </div>`;
  }

  #renderBranch({ server, link, branches }: Branch, drawing: Drawing): TemplateResult {
    const below = repeat(branches, portOf, (branch) => this.#renderBranch(branch, drawing));
    return html`<li class="branch">
      ${link ? renderLink(link, server.port, drawing) : nothing} ${this.#renderServer(server, drawing)}
      ${
        branches.length > 0
          ? html`<ul class="branches">
              ${below}
            </ul>`
          : nothing
      }
    </li>`;
  }

  #renderServer(server: ServerSummary, { words, network, rows, keyRows }: Drawing): TemplateResult {
    const { port, isDown } = server;
    const own = rowsWithin([port, server.replication.primary?.port ?? port], rows);
    const role = roleOf(server, network);
    const [action, step] = mainAction(server);
    const [label, about] = words.actions[action];
    const terminals = this.frame.terminals.filter((terminal) => terminal.port === port);
    return html`<div class="server ${role}" role="group" aria-label=${words.server(port)}>
      <h3>${port}</h3>
      <span class="chip">${words.roles[role]}</span>
      <span class="actions">
        <button title=${about} @click=${() => this.#take(step)}>${label}</button>
        ${iconButton('more', words.actionsOf(port), () => void this.actions.show(port))}
      </span>
      <div class="details">
        ${isDown || role === 'alone' ? nothing : html`<p class="progress note">${renderProgress(words, server, network)}</p>`}
        ${renderClients(this.text.terminal.clients, terminals)}
      </div>
      ${isDown ? nothing : renderKeys(words, server, own, keyRows)}
    </div>`;
  }

  #renderLost({ lost, lostCount }: NetworkSnapshot): TemplateResult | typeof nothing {
    if (lostCount === 0) return nothing;
    const words = this.text.servers;
    return html`<div class="lost verdict bad">
      <b>${words.lost(lostCount)}</b>
      <ol tabindex="0" aria-label=${words.lost(lostCount)}>
        ${lost.toReversed().map(
          (write) =>
            html`<li>
              ${this.nameOf(write.by)} ${command(write.command)}
              <span class="note">${words.acknowledgedBy(write.server)}</span>
            </li>`,
        )}
        ${lostCount > lost.length ? html`<li class="note">${this.text.earlier(lostCount - lost.length)}</li>` : nothing}
      </ol>
    </div>`;
  }

  static override styles = [
    shapes,
    panelStyles,
    cardStyles,
    linkStyles,
    css`
      .view {
        display: flex;
        flex-direction: column;
        gap: var(--s2);
        min-height: 100%;
        padding: var(--s3) var(--s4) var(--s1);
      }
      .picture,
      .empty {
        display: grid;
        flex: 1;
        grid-template-columns: minmax(0, 1fr);
        align-content: center;
        gap: var(--s2);
        min-height: 0;
      }
      .picture :is(button:not(.icon), select),
      .adding button {
        padding-block: 2px;
        font-size: 13px;
        white-space: nowrap;
      }
      .picture button:not(.icon) {
        padding-inline: 6px;
      }
      .picture select {
        padding-left: var(--s2);
      }
      .trees {
        display: flex;
        flex-wrap: wrap;
        justify-content: center;
        gap: var(--s3);
      }
      .trees > .branch {
        max-width: 100%;
      }

      .across .branch {
        display: flex;
        align-items: center;
      }
      .across .server {
        flex: none;
        width: var(--server);
      }
      .across .trees > .branch > .server:only-child {
        align-self: stretch;
      }
      .across .link {
        flex: none;
        align-self: stretch;
        width: var(--link);
      }
      /* Several links leave one server from a common trunk. */
      .across .branches:has(> :nth-child(2)) {
        margin-left: var(--s4);
        position: relative;
      }
      .across .branches:has(> :nth-child(2))::before {
        content: '';
        position: absolute;
        top: calc(50% - 1px);
        right: 100%;
        width: var(--s4);
        border-top: 2px solid var(--wire);
      }
      .across .branches > :not(:only-child) {
        --from: 0%;
        --to: 100%;
        padding-block: 3px;
        background: linear-gradient(transparent var(--from), var(--wire) 0 var(--to), transparent 0) 0 0 / 2px 100%
          no-repeat;
      }
      .across .branches > :first-child {
        --from: 50%;
      }
      .across .branches > :last-child {
        --to: 50%;
      }
      .across.flat .trees > .branch:has(.branches),
      .across.flat .branches,
      .across.flat .branches .server {
        flex: 1 1 100%;
        min-width: 0;
      }
      .across.flat .link {
        padding-left: 2px;
      }

      .downward .trees > .branch {
        flex-basis: 100%;
        max-width: 760px;
      }
      .downward .branches > :not(:last-child) {
        margin-left: var(--s2);
        padding-left: var(--s2);
        border-left: 2px solid var(--wire);
      }
      .downward .branches > :not(:only-child) > .link {
        position: relative;
      }
      .downward .branches > :not(:only-child):last-child {
        margin-left: var(--s2);
        padding-left: calc(var(--s2) + 2px);
        background: linear-gradient(var(--wire) 0 0) 0 0 / 2px 10px no-repeat;
      }
      /* A later link branches off the trunk, and does not leave the server above it. */
      .downward .branches > :not(:first-child) > .link {
        padding-top: 10px;
      }
      .downward .branches > :not(:first-child) > .link::before {
        content: '';
        position: absolute;
        top: 8px;
        left: calc(-1 * var(--s2));
        width: 33px;
        border-top: 2px solid var(--wire);
      }

      .other,
      .adding,
      .adding button {
        display: flex;
        align-items: center;
        justify-content: center;
        gap: var(--s1);
      }
      .other {
        flex-wrap: wrap;
        gap: var(--s2);
      }
      .adding button:enabled {
        color: var(--soft);
      }
      .lost {
        align-self: center;
        width: min(100%, 810px);
      }
      .lost ol {
        max-height: 5.4em;
        overflow-y: auto;
        scrollbar-width: thin;
      }
      @media (pointer: coarse) {
        .picture button,
        .adding button {
          min-height: 32px;
        }
      }
    `,
  ];
}
