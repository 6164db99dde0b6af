// Words for what a terminal has to say for itself.

import type { Notice } from '../engine/load';

type NoticeOf = { [Type in Notice['type']]: Extract<Notice, { type: Type }> };

export type NoticeWords = { [Type in keyof NoticeOf]: (notice: NoticeOf[Type]) => string };

export function wordNotice<Type extends keyof NoticeOf>(
  words: NoticeWords,
  notice: NoticeOf[Type] & { type: Type },
): string {
  return words[notice.type](notice);
}
