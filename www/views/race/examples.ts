// The races that the page offers. They are the manual's own files, so their counts are checked.

import deleteThenUpdate from '../../../docs/examples/cache-delete-then-update.redis?raw';
import lease from '../../../docs/examples/cache-lease.redis?raw';
import secondDelete from '../../../docs/examples/cache-second-delete.redis?raw';
import stampede from '../../../docs/examples/cache-stampede.redis?raw';
import updateThenDelete from '../../../docs/examples/cache-update-then-delete.redis?raw';
import deadlock from '../../../docs/examples/deadlock.redis?raw';
import duplicate from '../../../docs/examples/dedupe-race.redis?raw';
import checkedRelease from '../../../docs/examples/lock-checked-release.redis?raw';
import neverReleased from '../../../docs/examples/lock-never-released.redis?raw';
import wrongOwner from '../../../docs/examples/lock-wrong-owner.redis?raw';
import watch from '../../../docs/examples/lost-update-watch.redis?raw';
import lostUpdate from '../../../docs/examples/lost-update.redis?raw';
import oversold from '../../../docs/examples/oversold-stock.redis?raw';
import majority from '../../../docs/examples/majority-lock.redis?raw';
import forgottenVote from '../../../docs/examples/majority-restart.redis?raw';
import lostLock from '../../../docs/examples/replica-lost-lock.redis?raw';
import lostWrite from '../../../docs/examples/replica-lost-write.redis?raw';
import staleRead from '../../../docs/examples/replica-stale-read.redis?raw';
import wait from '../../../docs/examples/replica-wait.redis?raw';
import emptyPrimary from '../../../docs/examples/replica-wait-restart.redis?raw';
import wrongReplica from '../../../docs/examples/replica-wait-wrong-one.redis?raw';
import type { Race } from '../../engine/load';
import { faultKinds } from './servers';

export const IN_REDIS = { lostUpdate, duplicate, oversold, neverReleased, wrongOwner, deadlock, watch, checkedRelease };
export const WITH_DATABASE = { deleteThenUpdate, updateThenDelete, secondDelete, stampede, lease };
export const WITH_SERVERS = {
  staleRead,
  lostWrite,
  lostLock,
  wait,
  wrongReplica,
  emptyPrimary,
  majority,
  forgottenVote,
};
export const RACES = { ...IN_REDIS, ...WITH_DATABASE, ...WITH_SERVERS };

export type RaceName = keyof typeof RACES;

export const FIXES: RaceName[] = ['watch', 'checkedRelease', 'lease', 'wait', 'majority'];

/** The example whose code and servers these are, whatever its clients and however it is sent. */
export function exampleOf({ servers, setup, programs, condition }: Race): RaceName | undefined {
  const head = servers && [
    servers.isReplicated ? `@replicas${servers.count - 1}` : `@servers${servers.count}`,
    servers.faults > 0 ? `@faults${servers.faults}${faultKinds(servers)}` : '',
  ];
  const code = [...(head ?? []), setup, ...programs.map(({ source }) => source), condition].join('').replace(/\s/g, '');
  const codeOf = (text: string) => text.replace(/^#.*|^@end[^]*|^@(race|client|condition).*|\s/gm, '');
  return (Object.keys(RACES) as RaceName[]).find((name) => codeOf(RACES[name]) === code);
}
