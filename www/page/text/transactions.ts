// Words for what happened along a transaction's queue, and for the example about its errors.

import { html } from 'lit';
import type { Part } from './wording';

export const englishQueue = {
  before: 'the one before',
  brokeHere: (key: Part) => html`The watch on ${key} broke here`,
  brokeEarlier: (key: Part) => html`The watch on ${key} broke before MULTI`,
  notRun: 'did not run',
  unwatched: (who: Part) => html`${who} watches nothing any more. Earlier changes no longer count.`,
  example: {
    title: 'Two ways to fail',
    intro: 'One mistake can be seen while queueing. The other shows only when the command runs.',
    moral: 'A refused command cancels the whole queue. One that fails in EXEC stops nothing and undoes nothing.',
    task: html`Type <code>MGET first second</code>. Which write happened?`,
  },
};

export const simplifiedChineseQueue: typeof englishQueue = {
  before: '上一个事务',
  brokeHere: (key) => html`对 ${key} 的监视在此时被破坏`,
  brokeEarlier: (key) => html`对 ${key} 的监视在 MULTI 之前已被破坏`,
  notRun: '未执行',
  unwatched: (who) => html`${who} 不再监视任何键，之前的修改也不再有影响。`,
  example: {
    title: '两种失败',
    intro: '一种错误在排队时就能发现，另一种要到命令执行时才出现。',
    moral: '被拒绝的命令会取消整个队列；在 EXEC 中出错的命令既不中断其余命令，也不会回滚。',
    task: html`输入 <code>MGET first second</code>。哪一次写入生效了？`,
  },
};

export const traditionalChineseQueue: typeof englishQueue = {
  before: '上一筆交易',
  brokeHere: (key) => html`對 ${key} 的監看在此時被破壞`,
  brokeEarlier: (key) => html`對 ${key} 的監看在 MULTI 之前已被破壞`,
  notRun: '未執行',
  unwatched: (who) => html`${who} 不再監看任何鍵，先前的修改也不再有影響。`,
  example: {
    title: '兩種失敗',
    intro: '一種錯誤在排隊時就能發現，另一種要到指令執行時才出現。',
    moral: '遭拒的指令會取消整個佇列；在 EXEC 中失敗的指令既不中斷其餘指令，也不會復原。',
    task: html`輸入 <code>MGET first second</code>。哪一次寫入生效了？`,
  },
};
