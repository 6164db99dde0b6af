// The words of the Disk view, and of the sentences about saving and restarting.

import { html } from 'lit';
import { number, type Part } from '../wording';

const counted = (count: number, word: string): string => `${number(count)} ${word}${count === 1 ? '' : 's'}`;

export const diskInEnglish = {
  memory: 'Memory',
  snapshot: 'Snapshot',
  log: 'Log',
  keys: (count: number) => counted(count, 'key'),
  places: {
    saving: 'being saved',
    both: 'in both',
    memory: 'only here',
    snapshot: 'in the snapshot',
    written: 'not synced',
    synced: 'in the log',
  },
  noSnapshot: html`None yet. <code>SAVE</code> takes one.`,
  lacks: (count: number) => (count ? `It lacks ${counted(count, 'later change')}.` : 'It has every change.'),
  saving: 'A save is under way. It holds the data as it was when it began.',
  savePoint: (span: string, changes: number) => `after ${span} and ${counted(changes, 'change')}`,
  savePoints: 'It saves by itself:',
  noSavePoints: 'It never saves by itself.',
  noLog: html`Off. <code>CONFIG SET appendonly yes</code> starts it.`,
  bytes: (count: number) => counted(count, 'byte'),
  base: (keys: number) => `Base: a snapshot of ${counted(keys, 'key')}`,
  rewriting: 'A new base is being written.',
  rewritten: (before: number, after: number) =>
    `The last rewrite took the log from ${number(before)} to ${counted(after, 'byte')}.`,
  unsynced: 'Written, but not yet synced',
  notInFile: html`The next start will ignore this log, until you run <code>CONFIG REWRITE</code>.`,
  hold: 'Pause the clock to catch a write before its sync',
  pass: 'Let 1 second pass',
  download: (file: string) => `Download ${file}`,
  loses: (count: number) => (count ? `loses ${counted(count, 'change')}` : 'loses nothing'),
  stopped: {
    shutdown: 'The server was shut down.',
    kill: 'The process was killed.',
    powerCut: 'The power was cut.',
  },
  loaded: {
    log: 'It restarted from its log.',
    snapshot: 'It restarted from its snapshot.',
    nothing: 'It restarted with no file to load.',
  },
  keysThen: (before: number, after: number) => `It had ${counted(before, 'key')}, and came back with ${number(after)}.`,
  lost: (count: number) => (count ? `It lost ${counted(count, 'change')}.` : 'It lost no data.'),
  reasons: {
    notSaved: 'What came after the last snapshot was only in memory.',
    notSynced: 'The end of the log was still in the operating system’s memory: the next sync had yet to come.',
    notLogged: 'The configuration file says appendonly yes, but the log was off.',
    logIgnored: 'The log was ignored, because the configuration file does not say appendonly yes.',
  },
  alsoGone: 'Connections, subscriptions, cached scripts and settings that were not rewritten are gone.',
  saved: (who: Part, keys: number) => html`${who} saved ${counted(keys, 'key')} in a snapshot.`,
  example: {
    title: 'The last second',
    intro: 'Redis logs every write, and syncs the log to disk once a second. Two orders come, and the power goes.',
    moral: 'Both orders got OK, but only the first had been synced.',
    task: html`Type <code>CONFIG SET appendfsync always</code>, set a key, and cut the power again.`,
  },
};

export type DiskWords = typeof diskInEnglish;
