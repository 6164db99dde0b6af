// A link between two servers: its wire, the writes on their way along it, and what can be done to it.

import { css, html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import type { LinkSnapshot, NetworkSnapshot } from '../../engine/load';
import type { Frame } from '../../session/frame';
import type { Port, ServerStep } from '../../session/recap/servers';
import type { ServerWords } from '../../text/servers/english';
import { colourOf, command } from '../parts/marks';
import { choice } from '../stage/choice';
import { replicaOn } from './tree';

const DELAYS = [0, 100, 1000, 2000, 5000];

export interface LinkContext {
  words: ServerWords;
  frame: Frame;
  network: NetworkSnapshot;
  /** How many writes are spelt out. */
  room: number;
  take: (step: ServerStep) => void;
}

/** The wire is drawn towards the server `far`. */
export function renderLink(link: LinkSnapshot, far: Port, context: LinkContext): TemplateResult {
  const { words, frame, network, room } = context;
  const { ports, delay, isCut, writeCount } = link;
  const replica = replicaOn(link, network);
  const writes = network.onTheirWay.filter(({ from, to }) => ports.includes(from) && ports.includes(to));
  const colour = ({ by }: (typeof writes)[number]) => colourOf(frame.clientLabels.of(by));
  const isLive = replica?.replication.primary?.link === 'connected' && !isCut;
  const way = !replica ? 'idle' : replica.port === far ? 'onward' : 'back';
  // Those that wait stand in line before the middle, where a cut is drawn.
  const shareOf = (millisLeft: number | null, place: number) =>
    millisLeft == null ? 0.34 - place * 0.06 : Math.max(1 - millisLeft / (delay || 1), 0);
  return html`<div
    class="link ${way} ${isCut ? 'cut' : ''} ${isLive ? 'live' : ''}"
    role="group"
    aria-label=${words.link(...ports)}
  >
    <ol class="writes" aria-label=${words.onTheirWay}>
      ${writes.slice(0, room).map((write) => html`<li class="clipped ${colour(write)}">${command(write.command)}</li>`)}
      ${writeCount > room ? html`<li class="note">${words.moreWrites(writeCount - room)}</li>` : nothing}
    </ol>
    <div class="wire">
      ${repeat(
        writes,
        ({ offset }) => offset,
        (write, place) =>
          html`<i class=${colour(write)} .style=${`--at: ${100 * shareOf(write.millisLeft, place)}%`}></i>`,
      )}
      ${replica && isLive && delay === 0 ? keyed(frame.recapAt(replica.port).keys.written, flash(frame, replica.port)) : nothing}
    </div>
    ${renderLinkControls(link, context)}
  </div>`;
}

/** With no delay a write has arrived before it can be drawn, so its way is shown afterwards. */
const flash = (frame: Frame, port: Port): unknown =>
  frame.recapAt(port).keys.written ? html`<i class="flash colour-none"></i>` : nothing;

export function renderLinkControls(link: LinkSnapshot, { words, take }: LinkContext): TemplateResult {
  const { ports, delay, isCut, isHeld } = link;
  const delays = [...new Set([...DELAYS, delay])].sort((a, b) => a - b);
  const options = delays.map((millis): [number, string] => [millis, words.delay(millis)]);
  const type = isCut || isHeld ? 'heal' : 'cut';
  return html`<div class="controls">
    ${type === 'cut' ? choice(words.delayOf(...ports), options, delay, (millis) => take({ type: 'slow', ports, millis })) : nothing}
    <button @click=${() => take({ type, ports })}>${words[type]}</button>
  </div>`;
}

export const linkStyles = css`
  .link {
    --stroke: var(--wire);
    display: grid;
    min-width: 0;
  }
  .link.live {
    --stroke: var(--ink);
  }
  .link.cut {
    --stroke: var(--brand);
  }
  .writes,
  .controls {
    display: flex;
    gap: var(--s1);
    min-width: 0;
  }
  .writes li.clipped {
    max-width: 100%;
    padding: 0 6px;
    border: 1px solid var(--who);
    border-radius: 6px;
    line-height: 18px;
  }
  .writes code {
    font-size: 12px;
  }
  .writes .note {
    flex: none;
  }
  .controls select {
    min-width: 0;
  }
  .wire {
    position: relative;
    border: 0 dashed var(--stroke);
  }
  .live .wire {
    border-style: solid;
  }
  .wire i,
  .wire::before,
  .wire::after {
    position: absolute;
    translate: -50% -50%;
  }
  .wire i {
    width: 12px;
    height: 12px;
    border: 1px solid var(--card);
    border-radius: 4px;
    background: var(--who);
    transition: inset 250ms linear;
  }
  .wire .flash {
    visibility: hidden;
    animation: 400ms linear;
  }
  .link:not(.idle) .wire::after {
    content: '';
    width: 10px;
    height: 12px;
    background: var(--stroke);
    clip-path: polygon(0 0, 100% 50%, 0 100%);
  }
  .cut .wire::before {
    content: '✕' / '';
    padding: 0 var(--s1);
    background: var(--card);
    color: var(--brand);
    font-weight: 700;
    line-height: 1.2;
  }
  .back .wire {
    rotate: 180deg;
  }

  .across .link {
    grid-template: minmax(0, 1fr) 20px minmax(0, 1fr) / minmax(0, 1fr);
    align-items: center;
  }
  .across .writes {
    flex-direction: column-reverse;
    align-items: center;
    align-self: end;
    gap: 2px;
    padding-inline: 6px;
  }
  .across .controls {
    align-self: start;
    justify-content: center;
    padding-inline: var(--s1);
  }
  .across .wire {
    border-top-width: 2px;
  }
  .across .wire i,
  .across .wire::before,
  .across .link .wire::after {
    top: -1px;
    left: var(--at, 50%);
  }
  .across .link .wire::after {
    left: calc(100% - 5px);
  }
  .across .wire .flash {
    animation-name: across;
  }
  /* In a flat row the controls lie on the wire's line. */
  .across.flat .link {
    grid-template: 18px 12px 18px / auto minmax(0, 1fr);
  }
  .across.flat .writes {
    grid-area: 1 / 2;
    flex-direction: row-reverse;
    justify-content: center;
  }
  .across.flat .writes .note {
    display: none;
  }
  .across.flat .wire {
    grid-area: 2 / 2;
  }
  .across.flat .controls {
    grid-area: 1 / 1 / 4;
    align-self: center;
    padding: 0 var(--s1);
  }

  .downward .link {
    grid-template: minmax(56px, auto) / 24px auto minmax(0, 1fr);
    align-items: center;
    gap: var(--s1);
    padding-left: var(--s3);
  }
  .downward.flat .link {
    grid-template-rows: minmax(38px, auto);
  }
  .downward .wire {
    grid-area: 1 / 1;
    place-self: stretch center;
    border-left-width: 2px;
  }
  .downward .controls {
    grid-area: 1 / 2;
  }
  .downward .writes {
    grid-area: 1 / 3;
    flex-wrap: wrap;
    padding-block: var(--s1);
  }
  .downward .wire i,
  .downward .wire::before,
  .downward .link .wire::after {
    top: var(--at, 50%);
    left: -1px;
  }
  .downward .wire::before {
    top: 62%;
    padding: 0;
    line-height: 1;
  }
  .downward .link .wire::after {
    top: calc(100% - 5px);
    rotate: 90deg;
  }
  .downward .wire .flash {
    animation-name: downward;
  }
  @keyframes across {
    from {
      left: 0;
      visibility: visible;
    }
    to {
      left: 100%;
      visibility: visible;
    }
  }
  @keyframes downward {
    from {
      top: 0;
      visibility: visible;
    }
    to {
      top: 100%;
      visibility: visible;
    }
  }
`;
