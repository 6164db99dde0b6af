// Which of the programs' connections get a terminal's place on the page, and what those show.

import type { Program, Snapshot, TerminalId } from '../../engine/load';
import type { TerminalState } from '../frame';
import type { Entry } from '../scrollback';
import type { AskTraffic } from './following';
import { entriesIn, labelOf } from './rows';

/** With the user's own, that is as many as stand side by side on a laptop. */
const MOST_CARDS = 2;
const ROWS_IN_CARD = 40;
/** A connection that sent one command and left is found among so many of the latest rows. */
const LATEST_ROWS = 4;
/** Programs that take turns must not make the cards flicker. */
const DWELL_MILLIS = 2000;

export class Cards {
  #staysUntil = 0;
  #shown: Program[] = [];
  #chosen: TerminalId | undefined;
  /** A log draws again only the entries that are new objects. */
  #entries = new Map<string, Entry>();

  /** It takes the place of the one that was not chosen last. */
  choose(program: Program): void {
    if (!this.#shown.some(({ terminal }) => terminal === program.terminal)) {
      const spare =
        this.#shown.length < MOST_CARDS ? MOST_CARDS : this.#shown.findLastIndex((it) => it.terminal !== this.#chosen);
      this.#shown.splice(spare, 1, program);
    }
    this.#chosen = program.terminal;
  }

  /** `typed` are the page's own terminals. `withTheirLogs` replaces their entries too, by those of the traffic. */
  terminals(
    typed: TerminalState[],
    server: Snapshot,
    open: [Program, boolean][],
    ask: AskTraffic,
    withTheirLogs: boolean,
  ): TerminalState[] {
    const latest = ask({ type: 'list', filter: { count: LATEST_ROWS } }).rows.flatMap(({ who }) => who ?? []);
    this.#update(
      open,
      latest.filter(({ isTyped }) => !isTyped),
    );
    const known = this.#entries;
    this.#entries = new Map();
    const entriesOf = (terminal: TerminalId) => this.#entriesOf(ask, terminal, known);
    const cards = this.#shown.map((program) => ({
      id: program.terminal,
      label: labelOf(program),
      client: server.clients.find(({ id }) => id === program.client),
      isProgram: true,
      pendingLines: 0,
      repeat: null,
      reader: null,
      entries: entriesOf(program.terminal),
      typed: [],
    }));
    const own = withTheirLogs ? typed.map((terminal) => ({ ...terminal, entries: entriesOf(terminal.id) })) : typed;
    return [...own, ...cards.filter(({ client, entries }) => client || entries.length > 0)];
  }

  /**
   * A card stays until its connection has closed, or another program needs its room: because its own pool has two
   * cards, or has fallen silent.
   */
  #update(open: [Program, boolean][], latest: Program[]): void {
    const byTerminal = new Map(open.map(([program]) => [program.terminal, program]));
    const shown = (this.#shown = this.#shown.map((program) => byTerminal.get(program.terminal) ?? program));
    const isLatest = ({ pool }: Program) => latest.some((program) => program.pool === pool);
    for (const program of [
      ...latest.toReversed(),
      ...open.flatMap(([program, isActive]) => (isActive ? program : [])),
    ]) {
      if (shown.some(({ terminal }) => terminal === program.terminal)) continue;
      const isNewPool = shown.every(({ pool }) => pool !== program.pool);
      const isSpare = (card: Program, place: number) => {
        if (card.terminal === this.#chosen) return false;
        if (!byTerminal.has(card.terminal)) return card.client < program.client || !isLatest(card);
        const isSecond = shown.findIndex(({ pool }) => pool === card.pool) < place;
        return isNewPool && (isSecond || (isLatest(program) && !isLatest(card) && Date.now() >= this.#staysUntil));
      };
      const spare = shown.length < MOST_CARDS ? shown.length : shown.findIndex(isSpare);
      if (spare >= 0) [shown[spare], this.#staysUntil] = [program, Date.now() + DWELL_MILLIS];
    }
  }

  #entriesOf(ask: AskTraffic, terminal: TerminalId, known: Map<string, Entry>): Entry[] {
    return ask({ type: 'list', filter: { terminal, count: ROWS_IN_CARD } })
      .rows.filter(({ isStep, what }) => isStep || what.type === 'push')
      .flatMap(entriesIn)
      .map((entry) => {
        const key = `${terminal} ${entry.serial}`;
        const kept = known.get(key) ?? entry;
        this.#entries.set(key, kept);
        return kept;
      });
  }
}
