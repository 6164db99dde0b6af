// What a view can ask for. Views never act themselves: the page or the embed carries their intents out.

import type { Race, TerminalId } from '../engine/load';
import type { Example } from './examples';
import type { Branch } from './branch';
import type { NewFile, ScriptFile } from './frame';

export type Intent =
  /** With `showsTerminal`, the text comes from another view, and its terminal should be brought into sight. */
  | { type: 'submit'; terminal: TerminalId; text: string; showsTerminal?: boolean }
  | { type: 'interrupt' | 'disconnect' | 'reconnect' | 'remove'; terminal: TerminalId }
  | { type: 'rename'; terminal: TerminalId; name: string }
  | { type: 'repeat'; terminal: TerminalId; line: string; perSecond: number }
  | { type: 'readSlowly'; terminal: TerminalId; perSecond: number }
  | { type: 'jump'; millis: number }
  | { type: 'seek'; step: number }
  | { type: 'pause' | 'resume' | 'undo' | 'reset' | 'bringBack' | 'backToWork' | 'stopReplaying' }
  | { type: 'openBranch' | 'deleteBranch'; branch: Branch }
  | { type: 'addClient' }
  | { type: 'showRaces' }
  | { type: 'editRace' | 'openRace' | 'deleteRace'; race: Race }
  | { type: 'showExampleRace' | 'openSchedule'; transcript: string }
  | { type: 'playExample'; example: Example; step: number }
  | { type: 'dismissCrash' }
  | { type: 'addFile'; file?: NewFile }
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
