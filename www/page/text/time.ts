// Words for the clock and the timeline.

import type { Change } from '../../engine/load';
import type { NoticeWords } from './notices';
import { number } from './wording';

type TimeNotices = Pick<NoticeWords, 'backlogOverflowed'>;

const megabytes = (bytes: number): string => `${bytes / 2 ** 20} MB`;

export const englishTime = {
  clock: 'Clock',
  pause: 'Pause',
  resume: 'Resume',
  jumps: { second: '+1 s', minute: '+1 min', hour: '+1 h' },
  catchingUp: (span: string) => `${span} to go`,
  timeline: 'Timeline',
  back: 'One step back',
  forward: 'One step forward',
  noSteps: 'No steps yet',
  position: (step: number, steps: number) => `Step ${number(step)} of ${number(steps)}`,
  empty: 'Each command becomes a step here. Drag to go back.',
  start: 'The start',
  jumped: (span: string) => `The clock jumps ${span}`,
  changes: {
    added: 'joins',
    renamed: 'gets this name',
    removed: 'is removed',
    interrupted: 'presses Ctrl-C',
    disconnected: 'disconnects',
    reconnected: 'connects afresh',
    repeating: 'changes what it repeats',
    reading: 'changes how fast it reads',
  } satisfies Record<Change, string>,
  past: 'This is the past. Typing here starts a new future.',
  toPresent: 'Back to now',
  stop: 'Stop replaying',
  undo: 'Undo',
  reset: 'Reset',
  bringBack: 'Bring back',
  aboutBringBack: 'Return to the steps that were left last',
  branches: {
    title: 'Branches',
    count: (count: number) => `Branches · ${number(count)}`,
    about:
      'Undo, Reset and typing in the past each start a branch. The steps that you left stay here until you delete them. Script files and races are the same on every branch.',
    between: (count: number) => `… ${number(count)} more`,
  },
  full: (steps: number) =>
    `The timeline is full. What comes after step ${number(steps)} can be neither rewound nor shared. Reset starts a new one.`,
};

export const simplifiedChineseTime: typeof englishTime = {
  clock: '时钟',
  pause: '暂停',
  resume: '继续',
  jumps: { second: '+1 秒', minute: '+1 分', hour: '+1 小时' },
  catchingUp: (span) => `还差 ${span}`,
  timeline: '时间线',
  back: '后退一步',
  forward: '前进一步',
  noSteps: '还没有步骤',
  position: (step, steps) => `第 ${number(step)} 步，共 ${number(steps)} 步`,
  empty: '每条命令都会成为这里的一步。拖动即可回到过去。',
  start: '起点',
  jumped: (span) => `时钟快进 ${span}`,
  changes: {
    added: '加入',
    renamed: '改用此名',
    removed: '被移除',
    interrupted: '按下 Ctrl-C',
    disconnected: '断开连接',
    reconnected: '重新连接',
    repeating: '更改重复发送的内容',
    reading: '更改读取速度',
  },
  past: '这是过去。在此输入会开始新的分支。',
  toPresent: '回到现在',
  stop: '停止重放',
  undo: '撤销',
  reset: '重置',
  bringBack: '找回',
  aboutBringBack: '回到上一次离开的步骤',
  branches: {
    title: '分支',
    count: (count) => `分支 · ${number(count)}`,
    about:
      '撤销、重置或在过去输入，都会开始新的分支。离开的步骤会留在这里，直到你删除它们。各分支共用同一套脚本文件和竞态。',
    between: (count) => `… 还有 ${number(count)} 条`,
  },
  full: (steps) => `时间线已满。第 ${number(steps)} 步之后的内容无法回退，也无法分享。重置可开始新的时间线。`,
};

export const traditionalChineseTime: typeof englishTime = {
  clock: '時鐘',
  pause: '暫停',
  resume: '繼續',
  jumps: { second: '+1 秒', minute: '+1 分', hour: '+1 小時' },
  catchingUp: (span) => `還差 ${span}`,
  timeline: '時間軸',
  back: '後退一步',
  forward: '前進一步',
  noSteps: '還沒有步驟',
  position: (step, steps) => `第 ${number(step)} 步，共 ${number(steps)} 步`,
  empty: '每個指令都會成為這裡的一步。拖曳即可回到過去。',
  start: '起點',
  jumped: (span) => `時鐘快轉 ${span}`,
  changes: {
    added: '加入',
    renamed: '改用此名稱',
    removed: '被移除',
    interrupted: '按下 Ctrl-C',
    disconnected: '中斷連線',
    reconnected: '重新連線',
    repeating: '變更重複傳送的內容',
    reading: '變更讀取速度',
  },
  past: '這是過去。在此輸入會開始新的分支。',
  toPresent: '回到現在',
  stop: '停止重播',
  undo: '復原',
  reset: '重設',
  bringBack: '找回',
  aboutBringBack: '回到上一次離開的步驟',
  branches: {
    title: '分支',
    count: (count) => `分支 · ${number(count)}`,
    about:
      '復原、重設或在過去輸入，都會開始新的分支。離開的步驟會留在這裡，直到你刪除它們。各分支共用同一套腳本檔案和競態。',
    between: (count) => `… 還有 ${number(count)} 個`,
  },
  full: (steps) => `時間軸已滿。第 ${number(steps)} 步之後的內容無法倒轉，也無法分享。重設可開始新的時間軸。`,
};

export const englishTimeNotices: TimeNotices = {
  backlogOverflowed: ({ limitBytes }) =>
    `Dropped for reading too slowly: the backlog passed ${megabytes(limitBytes)} (32 MB in Redis), and is lost.`,
};

export const simplifiedChineseTimeNotices: TimeNotices = {
  backlogOverflowed: ({ limitBytes }) =>
    `读得太慢，连接已被断开：积压超过 ${megabytes(limitBytes)}（Redis 中为 32 MB），这些消息已丢失。`,
};

export const traditionalChineseTimeNotices: TimeNotices = {
  backlogOverflowed: ({ limitBytes }) =>
    `讀得太慢，連線已被中斷：積壓超過 ${megabytes(limitBytes)}（Redis 中為 32 MB），這些訊息已遺失。`,
};
