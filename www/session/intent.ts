// What a view can ask for. Views never act themselves: the page or the embed carries their intents out.

import type { ClientId, Input, Race, ScriptOrigin, TerminalId } from '../engine/load';
import type { Example } from './examples';
import type { Branch } from './branch';
import type { NewFile, ScriptFile } from './frame';
import type { JobIntent } from './jobs/jobs';
import type { LectureMove } from './steps/lecture-player';

type InputOf<Type> = Extract<Input, { type: Type }>;

export type Intent =
  /** With `showsTerminal`, the text comes from another view, and its terminal should be brought into sight. */
  | (InputOf<'submit'> & { showsTerminal?: boolean })
  | InputOf<'interrupt' | 'disconnect' | 'reconnect' | 'remove' | 'rename' | 'repeat' | 'readSlowly' | 'jump'>
  | InputOf<'network' | 'stop'>
  | { type: 'seek'; step: number }
  | { type: 'pause' | 'resume' | 'undo' | 'reset' | 'bringBack' | 'backToWork' | 'stopReplaying' }
  | { type: 'openBranch' | 'deleteBranch'; branch: Branch }
  | { type: 'addClient' }
  | { type: 'showRaces' }
  | { type: 'editRace' | 'openRace' | 'deleteRace'; race: Race }
  | { type: 'showExampleRace' | 'openSchedule'; transcript: string }
  /** Without an example, it is for the lecture of the open work. */
  | { type: 'lecture'; move: LectureMove; example?: Example }
  | JobIntent
  | { type: 'dismissCrash' }
  | { type: 'addFile'; file?: NewFile }
  /**
   * It becomes the open file. With `debugAs`, the debugger starts on it, as that terminal's client or else as `client`.
   * A script in a watched server's traffic is known by its `step`.
   */
  | { type: 'openScript'; origin: ScriptOrigin; debugAs?: TerminalId; client?: ClientId; step?: number }
  | { type: 'editFile'; name: string; change: Partial<Omit<ScriptFile, 'id' | 'name'>> }
  | { type: 'renameFile'; name: string; to: string }
  | { type: 'openFile' | 'removeFile'; name: string };

export class IntentEvent extends Event {
  readonly intent: Intent;

  constructor(intent: Intent) {
    super('intent', { bubbles: true, composed: true });
    this.intent = intent;
  }
}
