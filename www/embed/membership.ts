// Starts a lab: on a server of its own, or on that of the labs which it is joined to. And ends it.

import { type Cues, type Instance, instantiate, type Lab } from '../engine/load';
import { causeOf } from '../session/opening';
import { DEFAULT_CLIENT } from './call';
import { cuesOf, isPressed } from './cues';
import { type Audience, Player, type Staging } from './player';
import { Room } from './room';
import type { Options, Source } from './source';
import { topicOf } from './views';

/** Why a lab cannot start. */
export type Refusal = { type: 'noWasm' } | { type: 'strayTag' | 'unreadable'; cause: string };

export interface Member extends Omit<Audience, 'reset'> {
  element: Element;
  wishes(): Source & Staging & { options: Options; isPaused: boolean };
  show(player: Player | undefined, refusal?: Refusal): void;
}

const everyone = new Set<Membership>();

const inDocumentOrder = (a: Element, b: Element): number =>
  a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

const playsAll = ({ play }: Options): boolean => play?.toLowerCase() === 'all';

function hasSteps(engine: Instance, text: string): boolean {
  let cues: Cues | undefined;
  try {
    cues = new engine.Cues(text);
    return cuesOf(cues.all(), false).some(isPressed);
  } catch (error) {
    // That lab will say what is wrong with it.
    causeOf(error);
    return false;
  } finally {
    cues?.free();
  }
}

export class Membership {
  readonly #member: Member;
  #starting: Promise<Player> | undefined;
  #player: Player | undefined;
  /** Goes up when a start that is under way is no longer wanted. */
  #round = 0;
  #isInSight = false;
  #isRefused = false;

  constructor(member: Member) {
    this.#member = member;
    everyone.add(this);
  }

  start(): Promise<Player> {
    return (this.#starting ??= this.#start(this.#round));
  }

  /** For when nobody awaits the start: the lab itself shows why it could not. */
  wake(): void {
    this.start().catch(() => undefined);
  }

  setInSight(isInSight: boolean): void {
    this.#isInSight = isInSight;
    if (isInSight) this.wake();
    this.#tellSight();
    this.#tellOfStepsToCome();
  }

  /** Follows an option that the host has changed, and keeps what the reader did. */
  follow(option: string): void {
    const { clients, isPaused, options } = this.#member.wishes();
    if (option === 'clients') void this.#player?.addClients(clients);
    if (option === 'pause') this.#player?.carryOut({ type: isPaused ? 'pause' : 'resume' });
    if (option === 'play' && playsAll(options)) this.#player?.press(Infinity);
  }

  /** The clock must also wait for a joined lab that has not come into view. */
  #tellOfStepsToCome(): void {
    const room = this.#sharedRoom;
    if (!room || room.isClosed) return;
    const waiting = this.#joined.filter((other) => !other.#player && !other.#isRefused);
    const expectsSteps = waiting.some((other) => hasSteps(room.session.engine, other.#member.wishes().text));
    if (expectsSteps === room.expectsSteps) return;
    room.expectsSteps = expectsSteps;
    room.refresh();
  }

  #tellSight(): void {
    this.#player?.room.session.setInSight(this.#joined.some((other) => other.#isInSight));
  }

  /** Joined labs share their data, so they all start over. */
  restart(): void {
    const room = this.#player?.room;
    const started = [...everyone].filter((it) => it.#starting && (it === this || (room && it.#player?.room === room)));
    for (const membership of started) membership.#leave();
    for (const membership of started) membership.wake();
  }

  end(): void {
    everyone.delete(this);
    this.#leave();
    this.#tellOfStepsToCome();
  }

  #leave(): void {
    const player = this.#player;
    this.#round++;
    this.#starting = this.#player = undefined;
    this.#isRefused = false;
    if (!player) return;
    player.setPlaying(false);
    const { room } = player;
    room.players = room.players.filter((other) => other !== player);
    if (room.players.length === 0) room.close();
    else room.refresh();
  }

  /** Itself included, in the order of the document. */
  get #joined(): Membership[] {
    const nameOf = (membership: Membership) => membership.#member.wishes().options.join;
    const name = nameOf(this);
    const all = name ? [...everyone].filter((other) => nameOf(other) === name) : [this];
    return all.sort((a, b) => inDocumentOrder(a.#member.element, b.#member.element));
  }

  async #start(round: number): Promise<Player> {
    // The host may be about to set more attributes, or to add more labs.
    await Promise.resolve();
    const joined = this.#joined;
    for (const earlier of joined.slice(0, joined.indexOf(this))) await earlier.start().catch(() => undefined);
    const engine =
      this.#sharedRoom?.session.engine ?? (await instantiate().catch((error: unknown) => console.error(error)));
    if (round !== this.#round) return this.#startAgain();
    if (!engine) this.#refuse({ type: 'noWasm' });
    const player = this.#enter(this.#sharedRoom?.session.engine ?? engine, this.#sharedRoom);
    try {
      await player.begin();
    } catch (error) {
      if (round !== this.#round) return this.#startAgain();
      this.#refuse({ type: 'unreadable', cause: causeOf(error) });
    }
    if (round !== this.#round) return this.#startAgain();
    this.#member.show(player);
    this.#tellSight();
    if (playsAll(this.#member.wishes().options)) player.press(Infinity);
    return player;
  }

  get #sharedRoom(): Room | undefined {
    return this.#joined.map((other) => other.#player?.room).find(Boolean);
  }

  #startAgain(): Promise<Player> {
    if (!everyone.has(this)) throw new Error('The lab was removed');
    return this.start();
  }

  #enter(engine: Instance, shared: Room | undefined): Player {
    const wishes = this.#member.wishes();
    const { options, clients, isPaused } = wishes;
    const cues = this.#read(engine);
    const lab = cues.takeLab() as Lab;
    if (shared) lab.free();
    const room = shared ?? new Room(engine, lab);
    if (isPaused || cues.isPaused()) room.session.carryOut({ type: 'pause' });
    if (!shared && !options.views) room.openAt(topicOf(cues.firstView()));
    const names = [...new Set([...cues.clients(), ...clients])];
    if (names.length === 0 && cues.firstView() !== 'race') names.push(DEFAULT_CLIENT);
    const audience = { ...this.#member, reset: () => this.restart() };
    const player = (this.#player = new Player(room, cues, { ...wishes, clients: names }, audience));
    room.players = this.#joined.flatMap((other) => (other.#player?.room === room ? [other.#player] : []));
    this.#tellOfStepsToCome();
    return player;
  }

  #read(engine: Instance): Cues {
    const { text, strayTag, options } = this.#member.wishes();
    if (strayTag) this.#refuse({ type: 'strayTag', cause: `<${strayTag}` });
    let cues: Cues;
    try {
      cues = new engine.Cues(text);
    } catch (error) {
      this.#refuse({ type: 'unreadable', cause: causeOf(error) });
    }
    const cause = Object.entries(options)
      .map(([name, value]) => engine.optionFault(name, value))
      .find(Boolean);
    return cause ? this.#refuse({ type: 'unreadable', cause }) : cues;
  }

  #refuse(refusal: Refusal): never {
    const starting = this.#starting;
    this.#leave();
    this.#starting = starting;
    this.#isRefused = true;
    this.#tellOfStepsToCome();
    this.#member.show(undefined, refusal);
    throw new Error('cause' in refusal ? `The lab cannot start: ${refusal.cause}` : 'WebAssembly cannot run here');
  }
}
