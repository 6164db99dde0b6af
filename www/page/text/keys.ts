// The words of the Keys view. The Chinese ones are model-written.

import { html } from 'lit';
import { number, type Part } from './wording';

const counted =
  (one: string, many = `${one}s`) =>
  (count: number) =>
    `${number(count)} ${count === 1 ? one : many}`;
const measured = (unit: string) => (count: number) => `${number(count)} ${unit}`;

/** The two largest units. Seconds are rounded up, so that a key that still exists never shows 0. */
const durationIn = (units: [day: string, hour: string, minute: string, second: string]) => (millis: number) => {
  const seconds = Math.max(Math.ceil(millis / 1000), 1);
  const amounts = [seconds / 86_400, (seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const first = amounts.findIndex(Boolean);
  const parts = amounts.map((amount, at) => (amount ? `${number(amount)}\u00a0${units[at]}` : ''));
  return parts
    .slice(first, first + 2)
    .join(' ')
    .trim();
};

export const englishKeys = {
  empty: {
    title: 'No keys here yet',
    advice: html`Type <code>SET greeting hello EX 30</code>, <code>RPUSH jobs a b c</code> or
      <code>ZADD scores 7 ann 9 bob</code>.`,
  },
  noMatch: {
    title: 'No key fits the filter',
    advice: html`Type a part of a name, or a pattern such as <code>user:*</code>. Letter case counts.`,
  },
  filter: 'Filter keys',
  filterHint: 'Filter, such as user:*',
  database: (db: number) => `Keys of database ${db}`,
  count: counted('key'),
  matching: (matches: number, total: number) => `${number(matches)} of ${counted('key')(total)}`,
  searching: (total: number) => `Searching ${counted('key')(total)}…`,
  hidden: (count: number) => `${number(count)} not shown`,
  moreChanged: 'More keys changed than are marked.',
  more: (count: number) => `… ${number(count)} more`,
  open: 'Show more',
  close: 'Show less',
  duration: durationIn(['d', 'h', 'min', 's']),
  size: {
    string: counted('byte'),
    hyperLogLog: counted('byte'),
    list: counted('element'),
    set: counted('member'),
    hash: counted('field'),
    ranking: counted('member'),
    stream: counted('entry', 'entries'),
  },
  fates: {
    created: (who: Part) => html`created by ${who}`,
    changed: (who: Part) => html`changed by ${who}`,
    deleted: (who: Part) => html`deleted by ${who}`,
    expired: () => html`expired`,
    evicted: () => html`evicted`,
  },
  captions: {
    created: (who: Part, key: Part) => html`${who} created the key ${key}.`,
    changed: (who: Part, key: Part) => html`${who} changed the key ${key}.`,
    deleted: (who: Part, key: Part) => html`${who} deleted the key ${key}.`,
    emptied: (who: Part, key: Part) => html`${who} took the last thing out of ${key}, and Redis keeps no empty key.`,
    expired: (_: Part, key: Part) => html`${key} reached the end of its time to live, and is gone.`,
    evicted: (_: Part, key: Part) => html`Redis evicted ${key} to stay within maxmemory.`,
    several: (who: Part) => html`${who} changed several keys.`,
    fieldsExpired: (key: Part) => html`A field of ${key} reached the end of its time to live.`,
  },
  distinct: 'distinct elements, in a HyperLogLog',
  left: 'left',
  right: 'right',
  group: (name: Part, last: Part, lag: number | undefined, pending: number) =>
    html`Group ${name} has read up to ${last}${lag == null ? '' : ` · ${number(lag)} unread`} · ${number(pending)}
    pending`,
  deliveries: (count: number) => `delivered ${number(count)} times`,
};

export type KeyWords = typeof englishKeys;

export const simplifiedKeys: KeyWords = {
  empty: {
    title: '这里还没有键',
    advice: html`输入 <code>SET greeting hello EX 30</code>、<code>RPUSH jobs a b c</code> 或
      <code>ZADD scores 7 ann 9 bob</code>。`,
  },
  noMatch: {
    title: '没有符合筛选条件的键',
    advice: html`输入键名的一部分，或 <code>user:*</code> 这样的模式。区分大小写。`,
  },
  filter: '筛选键',
  filterHint: '筛选，如 user:*',
  database: (db) => `数据库 ${db} 的键`,
  count: measured('个键'),
  matching: (matches, total) => `${number(total)} 个键中的 ${number(matches)} 个`,
  searching: (total) => `正在搜索 ${number(total)} 个键…`,
  hidden: measured('个未显示'),
  moreChanged: '还有一些变动的键未标出。',
  more: (count) => `… 另有 ${number(count)} 个`,
  open: '显示更多',
  close: '收起',
  duration: durationIn(['天', '小时', '分', '秒']),
  size: {
    string: measured('字节'),
    hyperLogLog: measured('字节'),
    list: measured('个元素'),
    set: measured('个成员'),
    hash: measured('个字段'),
    ranking: measured('个成员'),
    stream: measured('条消息'),
  },
  fates: {
    created: (who) => html`由 ${who} 创建`,
    changed: (who) => html`由 ${who} 修改`,
    deleted: (who) => html`由 ${who} 删除`,
    expired: () => html`已过期`,
    evicted: () => html`已被淘汰`,
  },
  captions: {
    created: (who, key) => html`${who} 创建了键 ${key}。`,
    changed: (who, key) => html`${who} 修改了键 ${key}。`,
    deleted: (who, key) => html`${who} 删除了键 ${key}。`,
    emptied: (who, key) => html`${who} 取走了 ${key} 的最后一项，而 Redis 不保留空键。`,
    expired: (_, key) => html`${key} 已过期，被删除了。`,
    evicted: (_, key) => html`为了不超过 maxmemory，Redis 淘汰了 ${key}。`,
    several: (who) => html`${who} 修改了多个键。`,
    fieldsExpired: (key) => html`${key} 中有字段过期了。`,
  },
  distinct: '个不同元素（HyperLogLog）',
  left: '左',
  right: '右',
  group: (name, last, lag, pending) =>
    html`消费者组 ${name} 已读到 ${last}${lag == null ? '' : ` · ${number(lag)} 条未读`} · ${number(pending)} 条待确认`,
  deliveries: (count) => `已投递 ${number(count)} 次`,
};

export const traditionalKeys: KeyWords = {
  empty: {
    title: '這裡還沒有鍵',
    advice: html`輸入 <code>SET greeting hello EX 30</code>、<code>RPUSH jobs a b c</code> 或
      <code>ZADD scores 7 ann 9 bob</code>。`,
  },
  noMatch: {
    title: '沒有符合篩選條件的鍵',
    advice: html`輸入鍵名的一部分，或 <code>user:*</code> 這樣的模式。區分大小寫。`,
  },
  filter: '篩選鍵',
  filterHint: '篩選，例如 user:*',
  database: (db) => `資料庫 ${db} 的鍵`,
  count: measured('個鍵'),
  matching: (matches, total) => `${number(total)} 個鍵中的 ${number(matches)} 個`,
  searching: (total) => `正在搜尋 ${number(total)} 個鍵…`,
  hidden: measured('個未顯示'),
  moreChanged: '還有一些變動的鍵未標出。',
  more: (count) => `… 另有 ${number(count)} 個`,
  open: '顯示更多',
  close: '收合',
  duration: durationIn(['天', '小時', '分', '秒']),
  size: {
    string: measured('位元組'),
    hyperLogLog: measured('位元組'),
    list: measured('個元素'),
    set: measured('個成員'),
    hash: measured('個欄位'),
    ranking: measured('個成員'),
    stream: measured('則訊息'),
  },
  fates: {
    created: (who) => html`由 ${who} 建立`,
    changed: (who) => html`由 ${who} 修改`,
    deleted: (who) => html`由 ${who} 刪除`,
    expired: () => html`已過期`,
    evicted: () => html`已被淘汰`,
  },
  captions: {
    created: (who, key) => html`${who} 建立了鍵 ${key}。`,
    changed: (who, key) => html`${who} 修改了鍵 ${key}。`,
    deleted: (who, key) => html`${who} 刪除了鍵 ${key}。`,
    emptied: (who, key) => html`${who} 取走了 ${key} 的最後一項，而 Redis 不保留空鍵。`,
    expired: (_, key) => html`${key} 已過期，被刪除了。`,
    evicted: (_, key) => html`為了不超過 maxmemory，Redis 淘汰了 ${key}。`,
    several: (who) => html`${who} 修改了多個鍵。`,
    fieldsExpired: (key) => html`${key} 中有欄位過期了。`,
  },
  distinct: '個相異元素（HyperLogLog）',
  left: '左',
  right: '右',
  group: (name, last, lag, pending) =>
    html`消費者群組 ${name} 已讀到 ${last}${lag == null ? '' : ` · ${number(lag)} 則未讀`} · ${number(pending)} 則待確認`,
  deliveries: (count) => `已投遞 ${number(count)} 次`,
};
