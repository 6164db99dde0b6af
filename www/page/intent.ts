// What a view can ask for. Views never act themselves: the page or the embed carries their intents out.

import type { Race, TerminalId } from '../engine/load';
import type { Example } from './guide/examples';
import type { ScriptFile } from './session/frame';

export type Intent =
  | { type: 'submit'; terminal: TerminalId; text: string }
  | { type: 'interrupt' | 'disconnect' | 'reconnect' | 'remove'; terminal: TerminalId }
  | { type: 'rename'; terminal: TerminalId; name: string }
  | { type: 'repeat'; terminal: TerminalId; line: string; perSecond: number }
  | { type: 'readSlowly'; terminal: TerminalId; perSecond: number }
  | { type: 'jump'; millis: number }
  | { type: 'seek'; step: number }
  | { type: 'pause' | 'resume' | 'undo' | 'reset' | 'bringBack' | 'stopReplaying' }
  | { type: 'addClient' }
  | { type: 'showRaces' }
  | { type: 'setRace'; race: Race }
  | { type: 'openRace' | 'openSchedule'; transcript: string }
  | { type: 'beginExample'; example: Example }
  | { type: 'dismissCrash' }
  | { type: 'playStep'; seat: number; line: string; perSecond?: number }
  | { type: 'addFile'; file?: ScriptFile }
  | { type: 'editFile'; name: string; source: string }
  | { type: 'renameFile'; name: string; to: string }
  | { type: 'openFile' | 'removeFile'; name: string };

export class IntentEvent extends Event {
  readonly intent: Intent;

  constructor(intent: Intent) {
    super('intent', { bubbles: true, composed: true });
    this.intent = intent;
  }
}
