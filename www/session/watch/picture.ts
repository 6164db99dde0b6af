// What the page has made of a watched lab's outputs, where clients come and go by the thousand and act at their own pace.

import type { EngineEvent, Lab, LabOutput, Program, TerminalId } from '../../engine/load';
import { ClientLabels, COLOURS } from '../client-labels';
import type { Recap } from '../recap/recap';
import { ViewState } from '../view-state';

/** A program turns the stage only once the view that shows has had no news for this long. */
const DWELL_MILLIS = 5000;

/** What stays true when the client that did it has gone. */
const LASTING_NEWS: (EngineEvent['type'] | undefined)[] = [
  'published',
  'keyChanged',
  'served',
  'transactionEnded',
  'scriptEnded',
];

/** The same in the past, in the traffic and on every page. */
export const colourOfTerminal = (terminal: TerminalId): number => (terminal - 1) % COLOURS;

export class Picture extends ViewState {
  #isTyped = false;
  #dwellsUntil = 0;
  readonly #isLive: boolean;

  /** It carries on from an `earlier` one, but for what lately happened. */
  constructor(lab: Lab, isLive: boolean, earlier?: Picture) {
    super(new ClientLabels(colourOfTerminal));
    this.#isLive = isLive;
    introduceTerminals(lab, this);
    if (!earlier) return;
    for (const terminal of this.scrollbacks.keys()) {
      const scrollback = earlier.scrollbacks.get(terminal);
      if (scrollback) this.scrollbacks.set(terminal, scrollback);
    }
    [this.recap.spotlight, this.#dwellsUntil] = [earlier.recap.spotlight, earlier.#dwellsUntil];
  }

  /** For those that have done nothing since this began. */
  meet({ terminal, client, name }: Program): void {
    this.clientLabels.name(terminal, name);
    this.clientLabels.connect(terminal, client);
  }

  override take(output: Exclude<LabOutput, { type: 'checkpoint' }>): void {
    if (output.type === 'event' && this.#wouldHideNews(output.event)) return;
    if (output.type === 'input' || output.type === 'newCause') this.#isTyped = output.type === 'input';
    const before = this.recap.spotlight;
    super.take(output);
    if (this.#isLive && this.recap.spotlight !== before) this.#steady(before);
  }

  /** Many a program does one thing and leaves at once, before anyone could see what that was. */
  #wouldHideNews(event: EngineEvent): boolean {
    const { headline, messages } = this.recap;
    return (
      event.type === 'disconnected' && LASTING_NEWS.includes(headline?.type) && !messages.received.has(event.client)
    );
  }

  /** Nearly every command changes a key, so that view gives way to any other at once. */
  #steady(before: Recap['spotlight']): void {
    const [now, isSameView] = [Date.now(), before?.view === this.recap.spotlight?.view];
    const mayTurn = this.#isTyped || now >= this.#dwellsUntil || before?.view === 'keys';
    if (mayTurn || isSameView) this.#dwellsUntil = now + DWELL_MILLIS;
    // A new object would take the stage back from a view that the user has chosen.
    if (!this.#isTyped && (isSameView || !mayTurn)) this.recap.spotlight = before;
  }
}

/** A lab that did not start empty has never said who its terminals are. */
export function introduceTerminals(lab: Lab, viewState: ViewState): void {
  for (const { id: terminal, name, client, server } of lab.snapshot().terminals) {
    viewState.take({ type: 'named', terminal, name });
    viewState.take({ type: 'connection', terminal, client, server });
  }
}
