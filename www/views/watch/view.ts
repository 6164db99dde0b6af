// What the views of a watched server are given.

import type { Watch, WatchState } from '../../session/watch/watch';
import type { WatchWords } from '../../text/english';
import { given, View } from '../parts/view';

export class WatchView extends View {
  @given words!: WatchWords;
  @given watch!: Watch;
  @given state!: WatchState;
}
