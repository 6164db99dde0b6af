// What the `views` option names.

import type { Topic } from '../session/recap/recap';

export interface Views {
  /** The stage's tabs. Absent if the author left the choice to us. */
  topics?: Topic[];
  hasClock: boolean;
  hasTimeline: boolean;
}

export const topicOf = (view: string): Topic => (view === 'queues' ? 'lines' : view) as Topic;

export function viewsOf(option: string | undefined): Views {
  const names = [...new Set(option?.toLowerCase().match(/[^\s,]+/g))];
  const topics = names.filter((name) => !['none', 'clock', 'timeline'].includes(name)).map(topicOf);
  return {
    topics: option ? topics : undefined,
    hasClock: names.includes('clock'),
    hasTimeline: names.includes('timeline'),
  };
}
