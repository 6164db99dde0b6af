// The sentence under the stage when a change to a key is the news.

import type { TemplateResult } from 'lit';
import { literal, nameOf } from '../parts/marks';
import type { EventOf } from '../../session/recap/event';
import { fateOf } from '../../session/recap/keys';
import type { Frame } from '../../session/frame';
import type { KeyWords } from '../../text/english';

/** The changes after which a collection may be deleted for being empty. */
const REMOVAL = /pop|rem|trim|hdel/;

export function keyCaption(
  say: KeyWords['captions'],
  event: EventOf<'keyChanged'>,
  { clientLabels, recap }: Frame,
): TemplateResult {
  const [who, key] = [nameOf(clientLabels.of(event.by)), literal(event.key)];
  const marks = recap.keys.marks.filter(({ by, fate }) => by === event.by && fate !== 'evicted');
  if (event.by != null && marks.length > 1) return say.several(who);
  const { fate, change } = marks.find((mark) => mark.key === event.key) ?? {
    fate: fateOf(event),
    change: event.change,
  };
  if (change === 'hexpired') return say.fieldsExpired(key);
  return say[fate === 'deleted' && REMOVAL.test(change) ? 'emptied' : fate](who, key);
}
