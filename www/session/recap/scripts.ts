// The latest script run.

import type { ClientId, EngineEvent } from '../../engine/load';
import { type EventOf, Tail } from './event';

const SHOWN_TRACE = 30;

export type ScriptsTab = 'run' | 'cache' | 'libraries';

const TABS: Partial<Record<EngineEvent['type'], ScriptsTab>> = {
  scriptStarted: 'run',
  scriptLoaded: 'cache',
  scriptsFlushed: 'cache',
  libraryLoaded: 'libraries',
};

export interface ScriptRun {
  client: ClientId;
  name: string;
  /** That of the script, or of the function's library. */
  sha: string;
  /** Kept apart from the calls, so that a loop of calls cannot push the log out of sight. */
  log: Tail<EventOf<'scriptLogged'>>;
  calls: Tail<EventOf<'scriptCalled'>>;
  refused: Map<ClientId, 'refusedBusy' | 'killRefused'>;
  wasOverBudget: boolean;
  end?: EventOf<'scriptEnded'>;
}

export class ScriptRecap {
  run: ScriptRun | undefined;
  /** A new object whenever the Scripts view should turn. */
  spotlight: { tab: ScriptsTab } | undefined;

  get isRunning(): boolean {
    return this.run !== undefined && !this.run.end;
  }

  skipCalls(count: number): void {
    if (this.run) this.run.calls.total += count;
  }

  take(event: EngineEvent, isRepeated: boolean): void {
    const tab = TABS[event.type];
    if (tab && !isRepeated) this.spotlight = { tab };
    if (event.type === 'scriptStarted') {
      const { client, name, sha } = event;
      const [log, calls] = [new Tail<never>(SHOWN_TRACE), new Tail<never>(SHOWN_TRACE)];
      this.run = { client, name, sha, log, calls, refused: new Map(), wasOverBudget: false };
    } else if (event.type === 'restarted') {
      this.run = undefined;
    } else if (this.run && !this.run.end) {
      extend(this.run, event);
    }
  }
}

function extend(run: ScriptRun, event: EngineEvent): void {
  switch (event.type) {
    case 'scriptCalled':
      run.calls.add(event);
      break;
    case 'scriptLogged':
      run.log.add(event);
      break;
    case 'refusedBusy':
    case 'killRefused':
      run.refused.set(event.client, event.type);
      break;
    case 'scriptOverBudget':
      run.wasOverBudget = true;
      break;
    case 'scriptEnded':
      run.end = event;
  }
}
