// Words for simulated clients, and for the example that shows them.

import { html } from 'lit';
import { number, type Part } from './wording';

const kilobytes = (bytes: number) => `${number(Math.ceil(bytes / 1024))}\u00a0KB`;

export const englishSimulated = {
  sends: {
    title: 'Repeat a command',
    about: '{n} counts up. Repeat BLPOP to make a worker.',
    verb: 'sends',
    start: 'Start repeating',
    stop: (name: string) => `Stop ${name}’s repeating`,
    rateOf: (name: string) => `How often ${name} sends`,
    step: (rate: number) => `${number(rate)} times a second`,
  },
  reads: {
    title: 'Read messages slowly',
    about: 'What a subscriber has not read piles up.',
    verb: 'reads',
    start: 'Start reading slowly',
    stop: (name: string) => `Stop ${name}’s slow reading`,
    rateOf: (name: string) => `How fast ${name} reads`,
    step: (rate: number) => `reads ${number(rate)} a second`,
  },
  client: 'Client',
  rate: 'Rate',
  line: 'Command to repeat',
  start: 'Start',
  stop: 'Stop',
  perSecond: (rate: number) => `${number(rate)} / s`,
  backlog: (count: number, bytes: number, limit: number) =>
    `${number(count)} unread, ${kilobytes(bytes)}. Cut off past ${kilobytes(limit)}.`,
  notSubscribed: 'Not subscribed, so there is nothing to read.',
  read: (count: number) => `${number(count)} read`,
  unread: (count: number) => `${number(count)} unread`,
  heardLate: (who: Part) => html`Redis does not wait for ${who}, whose copy joins a backlog of unread ones.`,
  example: {
    title: 'A slow subscriber',
    intro: 'Two clients hear a steady publisher, but one reads more slowly than messages come.',
    moral: 'A publisher is never slowed down. Unread messages fill the server’s memory until it cuts the reader off.',
    task: html`Stop the publisher, and watch the backlog drain. Then send 1,000 a second until the reader is cut off.`,
  },
};

export const simplifiedChineseSimulated: typeof englishSimulated = {
  sends: {
    title: '重复发送命令',
    about: '{n} 会逐次递增。重复 BLPOP 就是一个消费者。',
    verb: '发送',
    start: '开始重复发送',
    stop: (name) => `停止 ${name} 的重复发送`,
    rateOf: (name) => `${name} 的发送频率`,
    step: (rate) => `每秒 ${number(rate)} 次`,
  },
  reads: {
    title: '慢速读取消息',
    about: '订阅者没读的消息会积压起来。',
    verb: '读取',
    start: '开始慢速读取',
    stop: (name) => `停止 ${name} 的慢速读取`,
    rateOf: (name) => `${name} 的读取速度`,
    step: (rate) => `每秒读 ${number(rate)} 条`,
  },
  client: '客户端',
  rate: '速率',
  line: '要重复的命令',
  start: '开始',
  stop: '停止',
  perSecond: (rate) => `${number(rate)} / 秒`,
  backlog: (count, bytes, limit) => `${number(count)} 条未读，${kilobytes(bytes)}。超过 ${kilobytes(limit)} 即断开。`,
  notSubscribed: '没有订阅，所以没有消息可读。',
  read: (count) => `已读 ${number(count)} 条`,
  unread: (count) => `${number(count)} 条未读`,
  heardLate: (who) => html`Redis 不会等 ${who}，这一份排进了它积压的未读消息。`,
  example: {
    title: '慢订阅者',
    intro: '两个客户端收听同一个不停发布的发布者，其中一个读得比消息来得慢。',
    moral: '发布者不会被拖慢。未读消息占用服务器的内存，直到服务器断开这个订阅者。',
    task: html`停止发布者，看积压如何消退。再改为每秒发送 1,000 条，直到订阅者被断开。`,
  },
};

export const traditionalChineseSimulated: typeof englishSimulated = {
  sends: {
    title: '重複送出指令',
    about: '{n} 會逐次遞增。重複 BLPOP 就是一個消費者。',
    verb: '送出',
    start: '開始重複送出',
    stop: (name) => `停止 ${name} 的重複送出`,
    rateOf: (name) => `${name} 的送出頻率`,
    step: (rate) => `每秒 ${number(rate)} 次`,
  },
  reads: {
    title: '慢速讀取訊息',
    about: '訂閱者沒讀的訊息會積壓起來。',
    verb: '讀取',
    start: '開始慢速讀取',
    stop: (name) => `停止 ${name} 的慢速讀取`,
    rateOf: (name) => `${name} 的讀取速度`,
    step: (rate) => `每秒讀 ${number(rate)} 則`,
  },
  client: '用戶端',
  rate: '速率',
  line: '要重複的指令',
  start: '開始',
  stop: '停止',
  perSecond: (rate) => `${number(rate)} / 秒`,
  backlog: (count, bytes, limit) => `${number(count)} 則未讀，${kilobytes(bytes)}。超過 ${kilobytes(limit)} 就斷線。`,
  notSubscribed: '沒有訂閱，所以沒有訊息可讀。',
  read: (count) => `已讀 ${number(count)} 則`,
  unread: (count) => `${number(count)} 則未讀`,
  heardLate: (who) => html`Redis 不會等 ${who}，這一份排進了它積壓的未讀訊息。`,
  example: {
    title: '緩慢的訂閱者',
    intro: '兩個用戶端收聽同一個不停發布的發布者，其中一個讀得比訊息來得慢。',
    moral: '發布者不會被拖慢。未讀訊息占用伺服器的記憶體，直到伺服器中斷這個訂閱者的連線。',
    task: html`停止發布者，看積壓如何消退。再改成每秒送出 1,000 則，直到訂閱者被斷線。`,
  },
};
