// Starts a lab: on a server of its own, or on that of the labs which it is joined to. And ends it.

import { type EmbedSteps, type Instance, instantiate, type Lab } from '../engine/load';
import { causeOf } from '../engine/refusal';
import { DEFAULT_CLIENT } from './call';
import { embedStepsOf, isPressed } from '../session/steps/step-kinds';
import { type PlayerHost, StepPlayer, type PlayerOptions } from './step-player';
import { SharedSession } from './shared-session';
import type { Options, Source } from './source';
import { viewIdOf } from '../session/recap/recap';

/** Why a lab cannot start. */
export type Refusal = { type: 'noWasm' } | { type: 'strayTag' | 'unreadable'; cause: string };

export interface LifecycleHost extends Omit<PlayerHost, 'reset'> {
  element: Element;
  settings(): Source & PlayerOptions & { options: Options; isPaused: boolean };
  show(player: StepPlayer | undefined, refusal?: Refusal): void;
}

const everyone = new Set<LabLifecycle>();

const inDocumentOrder = (a: Element, b: Element): number =>
  a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

const playsAll = ({ play }: Options): boolean => play?.toLowerCase() === 'all';

function hasSteps(engine: Instance, text: string): boolean {
  let embedSteps: EmbedSteps | undefined;
  try {
    embedSteps = new engine.EmbedSteps(text);
    return embedStepsOf(embedSteps.all(), false).some(isPressed);
  } catch (error) {
    // That lab will say what is wrong with it.
    causeOf(error);
    return false;
  } finally {
    embedSteps?.free();
  }
}

export class LabLifecycle {
  readonly #host: LifecycleHost;
  #starting: Promise<StepPlayer> | undefined;
  #player: StepPlayer | undefined;
  /** Goes up when a start that is under way is no longer wanted. */
  #round = 0;
  #isInSight = false;
  #isRefused = false;

  constructor(host: LifecycleHost) {
    this.#host = host;
    everyone.add(this);
  }

  start(): Promise<StepPlayer> {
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
    const { clients, isPaused, options } = this.#host.settings();
    if (option === 'clients') void this.#player?.addClients(clients);
    if (option === 'pause') this.#player?.carryOut({ type: isPaused ? 'pause' : 'resume' });
    if (option === 'play' && playsAll(options)) this.#player?.press(Infinity);
  }

  /** The clock must also wait for a joined lab that has not come into view. */
  #tellOfStepsToCome(): void {
    const shared = this.#sharedSession;
    if (!shared || shared.isClosed) return;
    const waiting = this.#joined.filter((other) => !other.#player && !other.#isRefused);
    const expectsSteps = waiting.some((other) => hasSteps(shared.session.engine, other.#host.settings().text));
    if (expectsSteps === shared.expectsSteps) return;
    shared.expectsSteps = expectsSteps;
    shared.refresh();
  }

  #tellSight(): void {
    this.#player?.shared.session.setInSight(this.#joined.some((other) => other.#isInSight));
  }

  /** Joined labs share their data, so they all start over. */
  restart(): void {
    const shared = this.#player?.shared;
    const started = [...everyone].filter(
      (it) => it.#starting && (it === this || (shared && it.#player?.shared === shared)),
    );
    for (const lifecycle of started) lifecycle.#leave();
    for (const lifecycle of started) lifecycle.wake();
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
    const { shared } = player;
    shared.players = shared.players.filter((other) => other !== player);
    if (shared.players.length === 0) shared.close();
    else shared.refresh();
  }

  /** Itself included, in the order of the document. */
  get #joined(): LabLifecycle[] {
    const nameOf = (lifecycle: LabLifecycle) => lifecycle.#host.settings().options.join;
    const name = nameOf(this);
    const all = name ? [...everyone].filter((other) => nameOf(other) === name) : [this];
    return all.sort((a, b) => inDocumentOrder(a.#host.element, b.#host.element));
  }

  async #start(round: number): Promise<StepPlayer> {
    // The host may be about to set more attributes, or to add more labs.
    await Promise.resolve();
    const joined = this.#joined;
    for (const earlier of joined.slice(0, joined.indexOf(this))) await earlier.start().catch(() => undefined);
    const engine =
      this.#sharedSession?.session.engine ?? (await instantiate().catch((error: unknown) => console.error(error)));
    if (round !== this.#round) return this.#startAgain();
    if (!engine) this.#refuse({ type: 'noWasm' });
    const player = this.#enter(this.#sharedSession?.session.engine ?? engine, this.#sharedSession);
    try {
      await player.begin();
    } catch (error) {
      if (round !== this.#round) return this.#startAgain();
      this.#refuse({ type: 'unreadable', cause: causeOf(error) });
    }
    if (round !== this.#round) return this.#startAgain();
    this.#host.show(player);
    this.#tellSight();
    if (playsAll(this.#host.settings().options)) player.press(Infinity);
    return player;
  }

  get #sharedSession(): SharedSession | undefined {
    return this.#joined.map((other) => other.#player?.shared).find(Boolean);
  }

  #startAgain(): Promise<StepPlayer> {
    if (!everyone.has(this)) throw new Error('The lab was removed');
    return this.start();
  }

  #enter(engine: Instance, joined: SharedSession | undefined): StepPlayer {
    const settings = this.#host.settings();
    const { options, clients, isPaused } = settings;
    const embedSteps = this.#read(engine);
    const lab = embedSteps.takeLab() as Lab;
    if (joined) lab.free();
    const shared = joined ?? new SharedSession(engine, lab);
    if (isPaused || embedSteps.isPaused()) shared.session.carryOut({ type: 'pause' });
    if (!joined && !options.views) shared.openAt(viewIdOf(embedSteps.firstView()));
    const names = [...new Set([...embedSteps.clients(), ...clients])];
    const showsSetupClient = settings.showsSetup && embedSteps.all().some(({ kind, name }) => kind === 'setup' && name);
    if (names.length === 0 && !showsSetupClient && embedSteps.firstView() !== 'race') names.push(DEFAULT_CLIENT);
    // A step shows one race at a time, in front of those that the reader can choose from.
    if (settings.isRecording && !embedSteps.all().some(({ kind }) => kind === 'race'))
      shared.session.work.documents.races = engine.documentsIn(settings.text).races.slice(0, -1);
    const host = { ...this.#host, reset: () => this.restart() };
    const player = (this.#player = new StepPlayer(shared, embedSteps, { ...settings, clients: names }, host));
    shared.players = this.#joined.flatMap((other) => (other.#player?.shared === shared ? [other.#player] : []));
    this.#tellOfStepsToCome();
    return player;
  }

  #read(engine: Instance): EmbedSteps {
    const { text, strayTag, options, isRecording } = this.#host.settings();
    if (strayTag) this.#refuse({ type: 'strayTag', cause: `<${strayTag}` });
    let embedSteps: EmbedSteps;
    try {
      embedSteps = new engine.EmbedSteps(text, isRecording);
    } catch (error) {
      this.#refuse({ type: 'unreadable', cause: causeOf(error) });
    }
    const cause = Object.entries(options)
      .map(([name, value]) => engine.optionFault(name, value))
      .find(Boolean);
    return cause ? this.#refuse({ type: 'unreadable', cause }) : embedSteps;
  }

  #refuse(refusal: Refusal): never {
    const starting = this.#starting;
    this.#leave();
    this.#starting = starting;
    this.#isRefused = true;
    this.#tellOfStepsToCome();
    this.#host.show(undefined, refusal);
    throw new Error('cause' in refusal ? `The lab cannot start: ${refusal.cause}` : 'WebAssembly cannot run here');
  }
}
