// Opens a real RDB file: as a step, or for the steps that were waiting for it.

import type { SnapshotSummary } from '../../engine/load';
import { causeOf } from '../../engine/refusal';
import type { Session } from '../session';
import { loadsSnapshot, withSnapshot } from '../snapshots';
import type { AwaitedSnapshot } from '../workspace';

export type SnapshotNews =
  | { type: 'loadingSnapshot'; file: string; shareDone: number; stop: AbortController }
  | { type: 'openedSnapshot'; summary: SnapshotSummary; isOther: boolean; addRace: () => void }
  | { type: 'needsSnapshot'; file: string }
  | { type: 'badSnapshot'; cause: string };

export class SnapshotOpener {
  readonly #session: Session;
  readonly #tell: (news: SnapshotNews | undefined) => void;
  #loading: AbortController | undefined;

  constructor(session: Session, tell: (news: SnapshotNews | undefined) => void) {
    this.#session = session;
    this.#tell = tell;
    session.on('needsSnapshot', () => tell({ type: 'needsSnapshot', file: session.awaitedSnapshot?.name.file ?? '' }));
    session.on('leaving', () => this.#loading?.abort());
  }

  /** One that `isAskedFor` takes the place of the awaited file, even if it holds other data. */
  async open(file: File, isAskedFor = false): Promise<void> {
    const session = this.#session;
    this.#loading?.abort();
    const stop = (this.#loading = new AbortController());
    stop.signal.addEventListener('abort', () => this.#tell(undefined));
    const report = (shareDone: number) => this.#tell({ type: 'loadingSnapshot', file: file.name, shareDone, stop });
    try {
      report(0);
      const summary = await session.jobs.openSnapshot(file, stop.signal, report);
      if (!summary) return stop.abort();
      this.#loading = undefined;
      // A watched lab cannot take the step, so new work does.
      if (session.guest) session.openBlank();
      const awaited = session.awaitedSnapshot;
      const isSame = awaited?.name.checksum === summary.name.checksum;
      const isOther = awaited !== undefined && isAskedFor && !isSame && awaited.name.checksum !== '';
      const line = session.engine.loadDirective(summary.name).trimEnd();
      this.#tell({ type: 'openedSnapshot', summary, isOther, addRace: () => this.#addRace(line) });
      const { race } = session.work.documents;
      // A race is searched again when it is another object.
      if (race && loadsSnapshot(race.setup)) session.carryOut({ type: 'editRace', race: { ...race } });
      if (awaited && (isSame || isAskedFor)) this.#replay(awaited, isSame ? undefined : line);
      else session.load(summary.name, (cause) => this.#tell({ type: 'badSnapshot', cause }));
    } catch (error) {
      if (this.#loading === stop) this.#loading = undefined;
      this.#tell({ type: 'badSnapshot', cause: error instanceof DOMException ? error.message : causeOf(error) });
    }
  }

  /** With another `@load` line, the steps become a new branch. */
  #replay({ branch, name }: AwaitedSnapshot, line: string | undefined): void {
    const transcript = line ? withSnapshot(branch.transcript, name, line) : branch.transcript;
    this.#session.openBranch(transcript === branch.transcript ? branch : { transcript, leftAt: Date.now() });
  }

  #addRace(setup: string): void {
    const programs = [{ clients: ['ann', 'bob'], source: '' }];
    const race = { setup, programs, claim: '', condition: 'return true', isEval: false };
    this.#tell(undefined);
    this.#session.carryOut({ type: 'openRace', race });
    this.#session.carryOut({ type: 'showRaces' });
  }
}
