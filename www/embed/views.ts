// What the `views` option names.

import { type ViewId, viewIdOf } from '../session/recap/recap';

export interface Views {
  /** The stage's tabs. Absent if the author left the choice to us. */
  viewIds?: ViewId[];
  hasClock: boolean;
  hasTimeline: boolean;
}

export function viewsOf(option: string | undefined): Views {
  const names = [...new Set(option?.toLowerCase().match(/[^\s,]+/g))];
  const viewIds = names.filter((name) => !['none', 'clock', 'timeline'].includes(name)).map(viewIdOf);
  return {
    viewIds: option ? viewIds : undefined,
    hasClock: names.includes('clock'),
    hasTimeline: names.includes('timeline'),
  };
}
