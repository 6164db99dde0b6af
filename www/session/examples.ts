// The guided examples. Their words are in the catalogue, under the same ids.

import type { Topic } from './recap/recap';
import type { NewFile } from './frame';

export type ExampleId =
  'message' | 'patterns' | 'slow' | 'queue' | 'watch' | 'errors' | 'file' | 'runaway' | 'unkillable';

/**
 * `seat` counts terminals from the left, whatever they are called by now. With a rate the terminal repeats the line
 * or, if that is empty, reads its messages at that rate.
 */
export type Step = [seat: number, line: string, perSecond?: number];

export interface Example {
  id: ExampleId;
  topic: Topic;
  steps: Step[];
}

export const LIMIT_FILE: NewFile = {
  name: 'limit.lua',
  keys: 'visits',
  argv: '20 2',
  source: `local seconds, allowed = ARGV[1], tonumber(ARGV[2])
local visits = redis.call('INCR', KEYS[1])
if visits == 1 then
  redis.call('EXPIRE', KEYS[1], seconds)
end
redis.log(redis.LOG_NOTICE, 'visit ' .. visits)
return visits <= allowed and 1 or 0`,
};

export const LIBRARY_FILE: NewFile = {
  name: 'counters.lua',
  keys: 'hits',
  argv: '5',
  source: `#!lua name=counters
local function add(keys, args)
  return redis.call('INCRBY', keys[1], args[1])
end
redis.register_function('add', add)`,
};

export const EXAMPLES: [Example, ...Example[]] = [
  {
    id: 'message',
    topic: 'pubsub',
    steps: [
      [0, 'SUBSCRIBE news'],
      [1, 'SUBSCRIBE news'],
      [2, 'PUBLISH news hello'],
    ],
  },
  {
    id: 'patterns',
    topic: 'pubsub',
    steps: [
      [0, 'PSUBSCRIBE news-* *-sport'],
      [1, 'SUBSCRIBE news-weather'],
      [2, 'PUBLISH traffic jam'],
      [2, 'PUBLISH news-sport goal'],
    ],
  },
  {
    id: 'slow',
    topic: 'pubsub',
    steps: [
      [0, 'SUBSCRIBE news'],
      [1, 'SUBSCRIBE news'],
      [1, '', 1],
      [2, 'PUBLISH news tick-{n}', 5],
    ],
  },
  {
    id: 'queue',
    topic: 'lines',
    steps: [
      [0, 'BLPOP jobs 0'],
      [1, 'BLPOP jobs 60'],
      [2, 'RPUSH jobs resize'],
    ],
  },
  {
    id: 'watch',
    topic: 'transactions',
    steps: [
      [0, 'SET seats 1'],
      [0, 'WATCH seats'],
      [0, 'MULTI'],
      [0, 'DECR seats'],
      [1, 'DECR seats'],
      [0, 'EXEC'],
    ],
  },
  {
    id: 'errors',
    topic: 'transactions',
    steps: [
      [0, 'MULTI'],
      [0, 'SET first one'],
      [0, 'INCR'],
      [0, 'EXEC'],
      [1, 'MULTI'],
      [1, 'SET second two'],
      [1, 'INCR second'],
      [1, 'EXEC'],
    ],
  },
  {
    id: 'file',
    topic: 'scripts',
    steps: [
      [0, 'redis-cli --eval limit.lua visits , 20 2'],
      [1, 'redis-cli --eval limit.lua visits , 20 2'],
      [2, 'redis-cli --eval limit.lua visits , 20 2'],
    ],
  },
  {
    id: 'runaway',
    topic: 'scripts',
    steps: [
      [0, 'EVAL "while true do end" 0'],
      [1, 'PING'],
      [1, 'SCRIPT KILL'],
    ],
  },
  {
    id: 'unkillable',
    topic: 'scripts',
    steps: [
      [0, 'SAVE'],
      [0, `EVAL "redis.call('SET', 'draft', 1) while true do end" 0`],
      [1, 'SCRIPT KILL'],
      [1, 'SHUTDOWN NOSAVE'],
      [2, 'GET draft'],
    ],
  },
];
