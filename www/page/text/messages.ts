// Words for the message log, and for why a pattern did or did not match.

import { html } from 'lit';
import type { MissReason } from '../../engine/load';
import { number, type Part } from './wording';

const copies = (count: number) => (count === 0 ? 'unheard' : `${number(count)} ${count === 1 ? 'copy' : 'copies'}`);

const misses: Record<MissReason, (patternLeft: string, nameLeft: string) => string> = {
  emptyName: () => 'No pattern takes an empty name.',
  letterCase: () => 'The letter case differs.',
  nameEnded: (pattern) => `The name ends before “${pattern}”.`,
  patternEnded: (_, name) => `“${name}” is left over.`,
  notInClass: (_, name) => `“${name}” starts with a byte that the brackets do not allow.`,
  differs: (pattern, name) => `“${name}” does not fit “${pattern}”.`,
};

export const englishMessages = {
  picture: 'Who listens to what',
  beside: 'Messages',
  sides: { log: 'Log', simulated: 'Simulated clients' },
  none: 'Each message that is published is listed here. Choose one to see who got it, and why.',
  noneFits: 'No message in the log fits the filter.',
  filter: 'Filter messages',
  clear: 'Clear',
  copies,
  unlisted: (hidden: number, forgotten: number) =>
    (hidden ? `${number(hidden)} more can be found with the filter. ` : '') +
    (forgotten ? `${number(forgotten)} earlier are no longer kept.` : ''),
  why: 'Who got it, and why',
  back: 'All messages',
  heading: (who: Part, channel: Part, message: Part, count: number) =>
    html`${who} sent ${message} to ${channel}: ${copies(count)}.`,
  exactName: 'The exact name',
  noExactName: 'Nobody was subscribed to it.',
  matched: 'Matched',
  missed: 'No match',
  rows: { pattern: 'pattern', name: 'name' },
  misses,
  oneByte: (character: string, bytes: number) => `? and […] take one byte, and “${character}” has ${bytes}.`,
  unexplained: (count: number) => `Patterns that were tried and are not explained here: ${number(count)}.`,
  attempt: 'Try another pattern on this name',
};

export const simplifiedChineseMessages: typeof englishMessages = {
  picture: '谁在收听什么',
  beside: '消息',
  sides: { log: '记录', simulated: '模拟客户端' },
  none: '发布的每条消息都会列在这里。点选一条，可以看到谁收到了、为什么。',
  noneFits: '记录中没有符合筛选条件的消息。',
  filter: '筛选消息',
  clear: '清空',
  copies: (count) => (count === 0 ? '无人收到' : `${number(count)} 份`),
  unlisted: (hidden, forgotten) =>
    (hidden ? `另有 ${number(hidden)} 条可通过筛选找到。` : '') +
    (forgotten ? `更早的 ${number(forgotten)} 条已不再保留。` : ''),
  why: '谁收到了，为什么',
  back: '全部消息',
  heading: (who, channel, message, count) => html`${who} 向 ${channel} 发送了 ${message}，送达 ${number(count)} 份。`,
  exactName: '完整的频道名',
  noExactName: '当时没有人订阅它。',
  matched: '匹配',
  missed: '不匹配',
  rows: { pattern: '模式', name: '频道' },
  misses: {
    emptyName: () => '任何模式都不匹配空名字。',
    letterCase: () => '字母大小写不同。',
    nameEnded: (pattern) => `频道名在“${pattern}”之前就结束了。`,
    patternEnded: (_, name) => `多出了“${name}”。`,
    notInClass: (_, name) => `方括号不接受“${name}”的第一个字节。`,
    differs: (pattern, name) => `“${name}”不符合“${pattern}”。`,
  },
  oneByte: (character, bytes) => `? 和 […] 只匹配一个字节，而“${character}”有 ${bytes} 个字节。`,
  unexplained: (count) => `另有 ${number(count)} 个模式也试过，这里没有解释。`,
  attempt: '用别的模式试试这个频道名',
};

export const traditionalChineseMessages: typeof englishMessages = {
  picture: '誰在收聽什麼',
  beside: '訊息',
  sides: { log: '紀錄', simulated: '模擬用戶端' },
  none: '發布的每則訊息都會列在這裡。點選一則，就能看到誰收到了、為什麼。',
  noneFits: '紀錄中沒有符合篩選條件的訊息。',
  filter: '篩選訊息',
  clear: '清除',
  copies: (count) => (count === 0 ? '無人收到' : `${number(count)} 份`),
  unlisted: (hidden, forgotten) =>
    (hidden ? `另有 ${number(hidden)} 則可透過篩選找到。` : '') +
    (forgotten ? `更早的 ${number(forgotten)} 則已不再保留。` : ''),
  why: '誰收到了，為什麼',
  back: '所有訊息',
  heading: (who, channel, message, count) => html`${who} 向 ${channel} 送出 ${message}，送達 ${number(count)} 份。`,
  exactName: '完整的頻道名稱',
  noExactName: '當時沒有人訂閱它。',
  matched: '符合',
  missed: '不符合',
  rows: { pattern: '模式', name: '頻道' },
  misses: {
    emptyName: () => '任何模式都不接受空的名稱。',
    letterCase: () => '字母大小寫不同。',
    nameEnded: (pattern) => `頻道名稱在「${pattern}」之前就結束了。`,
    patternEnded: (_, name) => `多出了「${name}」。`,
    notInClass: (_, name) => `方括號不接受「${name}」的第一個位元組。`,
    differs: (pattern, name) => `「${name}」不符合「${pattern}」。`,
  },
  oneByte: (character, bytes) => `? 和 […] 只對應一個位元組，而「${character}」有 ${bytes} 個位元組。`,
  unexplained: (count) => `另有 ${number(count)} 個模式也試過，這裡沒有解釋。`,
  attempt: '用別的模式試試這個頻道名稱',
};
