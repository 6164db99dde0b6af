// Which work is open, and which of its branches. Whatever is left is kept: a branch in its work, and work for going back to.

import type { Instance } from '../engine/load';
import { type Example, LIMIT_FILE } from './examples';
import type { Before, Backup } from './backup';
import type { Branch } from './branch';
import type { Clock } from './clock';
import { Documents } from './documents';
import { Opening } from './opening';
import { seatFirstClients } from './seats';
import { Work } from './work';
import { World } from './world';
import { Worlds } from './worlds';

/**
 * `changed`: there may be something new to save; time that merely passes does not count.
 * `leaving`: other work is about to take the place of this, or the session is about to close.
 */
export type Moment = 'changed' | 'leaving';

export interface WorkspaceHost {
  clock: Clock;
  backup: Backup;
  announce(moment: Moment): void;
  /** Another world is shown. */
  shown(): void;
}

export class Workspace {
  engine: Instance;
  worlds!: Worlds;
  work: Work;
  /** What was open before. */
  earlier: Work | undefined;
  readonly #host: WorkspaceHost;
  readonly #blank: Work;
  /** The replay that is bringing the present up. */
  #opening: Opening | undefined;

  /** With a `world` it starts on that, and has neither the usual clients nor the usual file. */
  constructor(engine: Instance, host: WorkspaceHost, world?: World) {
    this.#host = host;
    this.work = this.#blank = new Work(new Documents({ files: world ? [] : [LIMIT_FILE] }));
    this.engine = engine;
    this.#startOn(world ?? newWorld(engine));
  }

  get isOpening(): boolean {
    return this.#opening !== undefined;
  }

  /** Call after the user has changed the work. */
  touch(): void {
    this.work.revision++;
    this.#host.announce('changed');
  }

  /** Brings the work up to date with the present. */
  catchUp(): void {
    this.finishOpening();
    this.work.note(this.worlds.present);
    this.work.isPaused = this.#host.clock.isPaused;
  }

  /** If the replay was stopped or failed, the whole of it stays as a branch. */
  finishOpening(): void {
    const [opening, { present }] = [this.#opening, this.worlds];
    if (!opening || present.isReplaying) return;
    this.#opening = undefined;
    if (!opening.isComplete) this.work.putAside();
    this.work.note(present);
    this.#host.announce('changed');
  }

  /** Throws an error that names the line and the cause, if the branch cannot be read. */
  openingOf({ transcript }: Branch, before: Before = Infinity): Opening {
    return new Opening(this.engine, transcript, before, this.#host.backup);
  }

  reset(): void {
    this.#leaveBranch(this.#makePresent(newWorld(this.engine)));
  }

  /** The branch is one of the work's others, or is new to it. */
  openBranch(branch: Branch): void {
    this.#leaveBranch(this.#makePresent(this.work.takeWorld(branch) ?? this.openingOf(branch)), branch);
  }

  /** Returns to the branch or the work that was left last. */
  bringBack(): void {
    const [branch] = this.work.others;
    if (branch && branch.leftAt >= (this.earlier?.open.leftAt ?? 0)) this.openBranch(branch);
    else this.goBackToWork();
  }

  goBackToWork(): void {
    const work = this.earlier;
    if (work) this.openWork(work, work.takeWorld(work.open) ?? this.openingOf(work.open));
  }

  /** Played again, an example that the user has added to keeps their documents and their steps. */
  beginExample(example: Example): void {
    if (this.work.example === example && this.work.revision > 0) this.reset();
    else this.openWork(new Work(new Documents({ files: [LIMIT_FILE] }), example), newWorld(this.engine));
    this.worlds.present.story.recap.turnTo(example.topic);
  }

  openWork(work: Work, next: World | Opening): void {
    this.#host.announce('leaving');
    this.catchUp();
    const { work: left, earlier } = this;
    left.leave(this.#makePresent(next));
    this.work = work;
    this.earlier = this.#isWorthGoingBackTo(left) ? left : earlier === work ? undefined : earlier;
    for (const old of [left, earlier]) if (old !== work && old !== this.earlier) old?.free();
    this.#host.clock.isPaused = work.isPaused ?? false;
    if (this.isOpening && work.documents.race) this.worlds.present.story.recap.turnTo('race');
    this.#host.announce('changed');
  }

  /** The steps that led to a trap stay as a branch, since the new lab stops short of them. */
  rebuildOn(engine: Instance, remains: { transcript: string; before: Before } | undefined): void {
    const { work } = this;
    for (const held of [work, this.earlier]) held?.forgetWorlds();
    if (remains) work.open = { transcript: remains.transcript, leftAt: Date.now() };
    else work.putAside();
    this.engine = engine;
    const opening = (this.#opening = remains && this.openingOf(work.open, remains.before));
    this.#startOn(opening ? new World(opening.lab, opening) : newWorld(engine));
  }

  /** However many examples come after it, the way back leads to the user's own work. */
  #isWorthGoingBackTo(work: Work): boolean {
    if (work.example) return work.revision > 0 && (!this.earlier || this.earlier.example !== undefined);
    return work !== this.#blank || work.revision > 0;
  }

  #startOn(first: World): void {
    this.worlds = new Worlds(first, {
      shown: () => this.#host.shown(),
      forkedFrom: (old) => {
        this.#host.backup.note(this.worlds.present.lab);
        this.#leaveBranch(old);
      },
    });
  }

  /** Returns the old one. */
  #makePresent(next: World | Opening): World {
    this.#opening = next instanceof Opening ? next : undefined;
    if (next instanceof World) this.#host.backup.note(next.lab);
    return this.worlds.replace(next instanceof World ? next : new World(next.lab, next));
  }

  /** Without a `next` branch that it plays, the new present starts one. */
  #leaveBranch(old: World, next?: Branch): void {
    const { work } = this;
    work.leave(old);
    work.putAside();
    if (next) work.turnTo(next);
    work.note(this.worlds.present);
    this.touch();
  }
}

function newWorld(engine: Instance): World {
  const world = new World(new engine.Lab(Math.floor(Math.random() * 2 ** 32), Date.now()));
  seatFirstClients(world.lab);
  world.drain();
  return world;
}
