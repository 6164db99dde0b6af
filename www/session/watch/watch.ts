// Follows `resplay watch`, and shows that server in place of the session's own lab. What the user does in the present is
// sent there. What they do in the past goes to a copy, which is then an ordinary branch of their work.

import type { ExcerptError, Program, WatchImage, WatchStatus } from '../../engine/load';
import type { Frame } from '../frame';
import type { Intent } from '../intent';
import { isLink } from '../saving/link';
import type { Problem, Session } from '../session';
import type { Time } from '../time';
import type { TrackedLab } from '../tracked-lab';
import { Cards } from './cards';
import { type AskTraffic, Following, type Moment } from './following';
import { orderFor } from './orders';
import type { Picture } from './picture';
import { Remote, Stopped } from './remote';
import { stepIn } from './rows';

/** News that comes faster than this is taken in batches. */
const REST_MILLIS = 30;
/** Drawing takes as long as replaying thousands of commands, so a page that is further behind than this seldom draws. */
const FAR_BEHIND = { commands: 20_000, drawingMillis: 1000 };
const RETRY_MILLIS = 1000;
const LOADING_SLICE_MILLIS = 12;
/** The history holds twice as many. The page stops following before the step that it shows would be let go of. */
const MOST_STEPS_PAST_SHOWN = 40_000;

const PROBLEMS: Partial<Record<Intent['type'], Problem>> = {
  rename: 'badClientName',
  repeat: 'badRepeat',
  readSlowly: 'badRepeat',
};

export type Link = 'joining' | 'live' | 'uncopyable' | 'stopped';

export interface WatchState {
  link: Link;
  /** A copy, or other work of the user's, is shown. */
  isAside: boolean;
  /** Whether there is any with steps in it. */
  hasCopy: boolean;
  /** In the past: the step that is shown, or the script that is about to run. */
  pastStep: number | undefined;
  /** These are absent until the page has joined, and are always of the present. */
  traffic?: { status: WatchStatus; programs: [program: Program, isActive: boolean][]; ask: AskTraffic };
}

const sleep = (millis: number) => new Promise((resolve) => setTimeout(resolve, millis));

export class Watch {
  /** While this is set, the history stays as it is. */
  isHeld = false;
  readonly #session: Session;
  readonly #report: (problem: Problem) => void;
  readonly #remote = new Remote();
  readonly #cards = new Cards();
  #link: Link = 'joining';
  #following: Following | undefined;
  #past: Moment | undefined;
  #arriving: Moment | undefined;
  /** What was typed in the past, until the moment that it is for has arrived. */
  readonly #forCopy: Intent[] = [];
  #newsAt = 0;
  /** Grows whenever the steps so far are no longer the same. */
  #joins = 0;

  constructor(session: Session, report: (problem: Problem) => void) {
    this.#session = session;
    this.#report = report;
  }

  /** Settles when the server has stopped. */
  async follow(): Promise<void> {
    try {
      for (;;) await this.#joinAndFollow();
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      this.#setLink('stopped');
    }
  }

  get state(): WatchState {
    const following = this.#following;
    const traffic = following?.guard(() => {
      const ask = following.asker();
      return { status: following.status, programs: ask({ type: 'programs' }), ask };
    });
    const isAside = following !== undefined && !this.#isShown;
    return {
      link: this.#link,
      isAside,
      hasCopy: this.#session.hasSteps,
      pastStep: isAside ? undefined : (this.#arriving ?? this.#past)?.subject,
      traffic,
    };
  }

  /** The session's frame knows nothing of the programs, or of the server's timeline. */
  complete(frame: Frame): Frame {
    const [following, past] = [this.#following, this.#past];
    const completed = following?.guard(() => {
      if (!this.#isShown) return undefined;
      const ask = following.asker(past);
      const programs = ask({ type: 'programs' });
      for (const [program] of programs) ((past?.tracked ?? following.present).viewState as Picture).meet(program);
      const terminals = this.#cards.terminals(frame.terminals, frame.server, programs, ask, past !== undefined);
      return { ...frame, terminals, time: this.#timeOf(following, frame.time) };
    });
    return completed ?? frame;
  }

  showProgram(program: Program): void {
    this.#cards.choose(program);
    if (!this.#isShown) this.showPresent();
    this.#session.wake();
  }

  /** In the present, even while the past is shown. */
  drop({ client }: Program): void {
    void this.#remote.order({ type: 'drop', client }).catch(() => this.#setLink('stopped'));
  }

  showPresent(): void {
    this.#showInstead(this.#following?.present);
  }

  showCopy(): void {
    this.#showInstead(undefined);
  }

  /** Shows the end of that step, from a copy too. */
  showStep(step: number): void {
    const following = this.#following;
    const status = following?.guard(() => following.status);
    if (!following || !status || step >= status.steps) return this.showPresent();
    void this.#travel(following.afterStep(Math.max(step, status.firstStep)));
  }

  /** Opens the script that this step called, beside the data as the script found it. */
  async openScript(step: number, debugs: boolean): Promise<void> {
    const following = this.#following;
    const call = following?.guard(() => following.asker()({ type: 'scriptCall', step }));
    if (!call || !(await this.#travel(following?.beforeStep(step)))) return this.#report('unknownScript');
    const debugAs = debugs ? (this.#session.snapshot().terminals[0]?.id ?? 0) : undefined;
    this.#session.carryOut({
      type: 'openScript',
      origin: { type: 'line', line: call.line },
      debugAs,
      client: call.client,
    });
  }

  async excerpt(first: number, last: number): Promise<{ Ok: string } | { Err: ExcerptError }> {
    return (await this.#following?.excerpt(first, last)) ?? { Err: 'gone' };
  }

  carryOut(intent: Intent): void {
    if (intent.type === 'openScript' && intent.step !== undefined)
      return void this.openScript(intent.step, intent.debugAs !== undefined);
    if (!this.#isShown) return this.#session.carryOut(intent);
    if (intent.type === 'seek') return this.showStep(intent.step);
    if (intent.type === 'stopReplaying') return this.#stopArriving();
    const order = orderFor(intent, this.#session, () => this.state.traffic?.programs.map(([program]) => program) ?? []);
    if (!order) return this.#session.carryOut(intent);
    if (order.type === 'give' && (this.#arriving || this.#past || this.#link === 'stopped')) {
      this.#forCopy.push(intent);
      return this.#giveToCopy();
    }
    this.#remote.order(order).then(
      (isTaken) => {
        const problem = PROBLEMS[intent.type];
        if (!isTaken && problem) this.#report(problem);
      },
      () => {
        this.#setLink('stopped');
        if (order.type === 'give') this.carryOut(intent);
      },
    );
  }

  get #isShown(): boolean {
    return this.#session.guest !== undefined;
  }

  /** What was typed in the past must not reach the programs' server. Once that has stopped, its last moment is the past too. */
  #giveToCopy(): void {
    const [following, past] = [this.#following, this.#past];
    if (this.#forCopy.length === 0 || this.#arriving) return;
    const last = !past && this.#isShown && following?.guard(() => following.afterStep(following.status.steps));
    if (last) return void this.#travel(last);
    this.#past = undefined;
    const copy = past && following?.guard(() => following.branchOff(past));
    if (copy) this.#session.adopt(copy);
    else this.#session.showGuest(undefined);
    for (const intent of this.#forCopy.splice(0)) this.#session.carryOut(intent);
  }

  /** Resolves to whether that moment is now shown. */
  async #travel(moment: Moment | undefined): Promise<boolean> {
    if (!moment) return false;
    this.#arriving?.free();
    this.#arriving = moment;
    if (!this.#isShown) this.#session.showGuest(this.#past?.tracked ?? this.#following?.present);
    this.#session.wake();
    if (!(await moment.arrive()) || this.#arriving !== moment) return false;
    this.#arriving = undefined;
    this.#past?.free();
    this.#past = moment;
    this.#session.showGuest(moment.tracked);
    this.#giveToCopy();
    return true;
  }

  #stopArriving(): void {
    this.#arriving?.free();
    this.#arriving = undefined;
    this.#giveToCopy();
    this.#session.wake();
  }

  #showInstead(guest: TrackedLab | undefined): void {
    if (this.#forCopy.length > 0) return;
    this.#leavePast();
    this.#session.showGuest(guest);
  }

  #leavePast(): void {
    for (const moment of [this.#arriving, this.#past]) moment?.free();
    this.#arriving = this.#past = undefined;
  }

  #timeOf(following: Following, time: Time): Time {
    const { firstStep, steps, isPaused } = following.status;
    const isTicking = !this.#past && !isPaused && this.#link === 'live';
    return {
      ...time,
      readAt: isTicking ? this.#newsAt : undefined,
      isPaused,
      isPast: this.#past !== undefined,
      isReplaying: this.#arriving !== undefined,
      step: (this.#arriving ?? this.#past)?.step ?? steps,
      steps,
      firstStep,
      isFull: false,
      otherBranches: undefined,
      branch: -this.#joins,
      stepAt(step) {
        const row = following.guard(() => following.asker()({ type: 'step', step }));
        return row ? stepIn(row) : undefined;
      },
    };
  }

  /** Returns when the page has to join anew: it has fallen too far behind, or its engine has trapped. */
  async #joinAndFollow(): Promise<void> {
    // Copying the state is work for the server, which a page that nobody sees should not ask for again and again.
    while (document.hidden && this.#following) await sleep(RETRY_MILLIS);
    const following = await this.#join();
    if (!following) return void (await sleep(RETRY_MILLIS));
    let drawsAt = Date.now() + FAR_BEHIND.drawingMillis;
    const show = () => {
      const behind = following.guard(() => following.status.commandsBehind) ?? 0;
      if (behind > FAR_BEHIND.commands && Date.now() < drawsAt) return;
      drawsAt = Date.now() + FAR_BEHIND.drawingMillis;
      if (this.#isShown && !this.#past) this.#session.showGuest(following.present);
      else this.#session.wake();
    };
    for (let had; (had = following.entriesHad) !== undefined; await sleep(REST_MILLIS)) {
      if (this.#mustWait(following)) continue;
      const news = await this.#remote.news(had);
      if (!news || !(await following.takeNews(news, show))) return;
      [this.#newsAt, this.#link] = [Date.now(), 'live'];
      show();
    }
  }

  #mustWait(following: Following): boolean {
    const shown = this.#isShown ? (this.#arriving ?? this.#past) : undefined;
    return this.isHeld || (shown !== undefined && following.status.steps - shown.step > MOST_STEPS_PAST_SHOWN);
  }

  async #join(): Promise<Following | undefined> {
    const { engine, guard } = this.#session;
    let image: WatchImage | undefined;
    let restAt = 0;
    for await (const part of this.#remote.image()) {
      guard(() => (image ? image.add(part) : (image = new engine.WatchImage(part))));
      if (performance.now() < restAt) continue;
      await sleep(0);
      restAt = performance.now() + LOADING_SLICE_MILLIS;
    }
    const [loaded, old] = [image, this.#following];
    if (!loaded) return void this.#setLink('uncopyable');
    const following = guard(() => new Following(engine, loaded, guard));
    if (!following) return undefined;
    this.#leavePast();
    // It was a trap that took the old lab off the page, and not the user.
    const wasTrapped = old && old.entriesHad === undefined;
    const isWanted = old ? this.#isShown || wasTrapped : !isLink(location.hash);
    this.#following = following;
    this.#joins++;
    this.#session.showGuest(isWanted ? following.present : undefined);
    this.#giveToCopy();
    old?.free();
    return following;
  }

  #setLink(link: Link): void {
    this.#link = link;
    this.#session.wake();
  }
}
