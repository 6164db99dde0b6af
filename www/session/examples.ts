// The guide's examples. Each is a transcript, and its words are in `text/` under the same id.

import errors from './examples/errors.redis?raw';
import failover from './examples/failover.redis?raw';
import file from './examples/file.redis?raw';
import message from './examples/message.redis?raw';
import patterns from './examples/patterns.redis?raw';
import power from './examples/power.redis?raw';
import queue from './examples/queue.redis?raw';
import runaway from './examples/runaway.redis?raw';
import slow from './examples/slow.redis?raw';
import unkillable from './examples/unkillable.redis?raw';
import watch from './examples/watch.redis?raw';
import type { ViewId } from './recap/recap';

export const EXAMPLES = [
  { id: 'message', view: 'pubsub', transcript: message },
  { id: 'patterns', view: 'pubsub', transcript: patterns },
  { id: 'slow', view: 'pubsub', transcript: slow },
  { id: 'queue', view: 'lines', transcript: queue },
  { id: 'watch', view: 'transactions', transcript: watch },
  { id: 'errors', view: 'transactions', transcript: errors },
  { id: 'file', view: 'scripts', transcript: file },
  { id: 'runaway', view: 'scripts', transcript: runaway },
  { id: 'unkillable', view: 'scripts', transcript: unkillable },
  { id: 'power', view: 'disk', transcript: power },
  { id: 'failover', view: 'servers', transcript: failover },
] as const satisfies { id: string; view: ViewId; transcript: string }[];

export type Example = (typeof EXAMPLES)[number];

/** New work starts with the script file in this transcript. */
export const FIRST_DOCUMENTS = file;
