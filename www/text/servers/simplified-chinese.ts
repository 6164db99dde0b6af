// The words about several servers, in Simplified Chinese. Model-written.

import { html } from 'lit';
import { number, seconds } from '../wording';
import type { ServerWords } from './english';

export const serversInSimplifiedChinese: ServerWords = {
  empty: { title: '目前只有一台服务器', advice: html`副本会保存它的一份拷贝，独立的服务器则与它无关。` },
  addReplica: '添加副本',
  addServer: '添加服务器',
  shown: '显示哪台服务器',
  server: (port) => `服务器 ${port}`,
  roles: { primary: '主节点', replica: '副本', alone: '独立', down: '已停机' },
  offset: (offset) => `偏移量 ${number(offset)}`,
  behind: (bytes) => `落后 ${number(bytes)} 字节`,
  connecting: (port) => `连不上 ${port}`,
  syncing: '正在等待数据',
  snapshotIn: (left) => `${number(left)} 秒后发送快照`,
  noKeys: '没有键',
  moreKeys: (count) => `另有 ${number(count)} 个`,
  absent: '不存在',
  overdue: '已过期，被隐藏',
  differs: '各服务器上不一致',

  link: (one, other) => `${one} 与 ${other} 之间的链路`,
  delayOf: (one, other) => `${one} 与 ${other} 之间的延迟`,
  delay: (millis) => (millis === 0 ? '无延迟' : `延迟 ${seconds(millis)} 秒`),
  onTheirWay: '途中的写入',
  moreWrites: (count) => `另有 ${number(count)} 条`,
  cut: '切断',
  heal: '恢复',

  actionsOf: (port) => `服务器 ${port} 的更多操作`,
  actions: {
    promote: ['提升', '它成为主节点，其他副本改为跟随它。'],
    start: ['启动', '它带着磁盘上的数据恢复运行。'],
    shutdown: ['正常关闭', '它有序停止；设有保存点时会先保存。'],
    kill: ['强制终止', '它立刻停止，不做任何保存。'],
    powerCut: ['断电', '它立刻停止，尚未同步到磁盘的内容会丢失。'],
    addReplica: ['添加副本', '一台新服务器跟随它，一开始就已同步。'],
    remove: ['移除', '它和它的磁盘一起消失。'],
  },
  follow: '让它跟随',
  moveHere: '把客户端移到这里',
  lost: (count) => `${number(count)} 次已确认的写入丢失了`,
  acknowledgedBy: (port) => `由 ${port} 确认`,

  steps: {
    add: (port) => `添加服务器 ${port}`,
    addReplica: (port, primary) => `添加 ${port}，作为 ${primary} 的副本`,
    removeServer: (port) => `移除服务器 ${port}`,
    shutdown: (port) => `${port} 正常关闭`,
    kill: (port) => `${port} 被强制终止`,
    powerCut: (port) => `${port} 断电`,
    start: (port) => `${port} 启动`,
    promote: (port) => `${port} 被提升`,
    slow: (one, other, millis) => `链路 ${one}–${other} 要走 ${seconds(millis)} 秒`,
    cut: (one, other) => `链路 ${one}–${other} 被切断`,
    heal: (one, other) => `链路 ${one}–${other} 恢复`,
    hold: (one, other) => `链路 ${one}–${other} 暂扣写入`,
    deliver: (from, to) => `${from} 的一次写入到达 ${to}`,
    configure: (port) => `${port} 获得配置`,
  },
  captions: {
    welcome: '每个终端都是其中一台服务器的客户端，提示符会标明是哪一台。',
    on: (port, sentence) => html`在 ${port} 上：${sentence}`,
    after: (step, sequel) => html`${step}。${sequel}`,
    sequels: {
      add: '它与其他服务器无关。',
      addReplica: '它已有数据的拷贝，此后会收到每一次写入。',
      stop: '不会有服务器自动接替它。',
      slow: '主节点回复客户端时并不等它。',
      cut: '两台服务器都不知情，写入停在途中。',
      promote: '它现在接受写入。',
    },
    onItsWay: '写入已经确认，但还没有到达所有副本。',
    moved: (who, port) => html`${who} 改连 ${port}。`,
    follows: (port, primary) => `${port} 现在跟随 ${primary}，并向它请求数据。`,
    promoted: (port) => `${port} 不再跟随任何服务器，开始接受写入。`,
    fullSync: (port, before, after) =>
      `${port} 载入了主节点的快照。它原有 ${number(before)} 个键，现在有 ${number(after)} 个。`,
    partialSync: (port) => `${port} 从自己的偏移量接着同步，不需要快照。`,
    linkLost: (port) => `${port} 与主节点的连接断开了。`,
    waits: (who) => html`${who} 在等待副本确认，其他客户端不受影响。`,
    waitEnded: (who, count, wanted) =>
      html`${who} 的等待结束了：要求 ${number(wanted)} 个副本，确认了 ${number(count)} 个。`,
    unheardHere: '这台服务器上没有人在收听。消息也会发往副本，那里的订阅者不计入返回值。',
  },
  causes: {
    readOnlyReplica: (port) => html`这台服务器是副本。要写入，请输入 <code>connect 127.0.0.1 ${port}</code>。`,
    tooFewReplicas: (good, needed) =>
      `保持联系的副本有 ${number(good)} 个，而 min-replicas-to-write 要求 ${number(needed)} 个。`,
    primaryDown: '这个副本与主节点失去了联系，而且 replica-serve-stale-data 已关闭。',
    overdueOnReplica: (key) => html`${key} 已过期。在主节点的 DEL 到达之前，副本只是隐藏它。`,
    tooFewAcknowledged: '等待结束时，收到写入的副本还不够。写入不会被撤销。',
  },
  example: {
    title: '故障转移丢了锁',
    intro: '副本还没收到写入，主节点就已经回复了。随后副本接替了它。',
    moral: '两个客户端都得到了 OK。还在途中的写入，都可能在故障转移时丢失。',
    task: html`恢复链路，再让 6379 跟随 6380。五秒之后剩下的是谁的锁？`,
  },
};
