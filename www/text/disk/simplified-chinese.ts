// The words of the Disk view, in Simplified Chinese. Model-written.

import { html } from 'lit';
import { measured, number } from '../wording';
import type { DiskWords } from './english';

export const diskInSimplifiedChinese: DiskWords = {
  memory: '内存',
  snapshot: '快照',
  log: '日志',
  keys: measured('个键'),
  places: {
    saving: '正在保存',
    both: '两处都有',
    memory: '只在内存',
    snapshot: '已进快照',
    written: '尚未刷盘',
    synced: '已进日志',
  },
  noSnapshot: html`还没有。<code>SAVE</code> 会保存一份。`,
  lacks: (count) => (count ? `缺少之后的 ${number(count)} 处修改。` : '包含所有修改。'),
  saving: '正在保存，内容是保存开始那一刻的数据。',
  savePoint: (span, changes) => `过了 ${span}，且有 ${number(changes)} 处修改`,
  savePoints: '自动保存的条件：',
  noSavePoints: '不会自动保存。',
  noLog: html`未开启。<code>CONFIG SET appendonly yes</code> 可以开启。`,
  bytes: measured('字节'),
  base: (keys) => `基础文件：${number(keys)} 个键的快照`,
  rewriting: '正在写新的基础文件。',
  rewritten: (before, after) => `上次重写让日志从 ${number(before)} 字节变成了 ${number(after)} 字节。`,
  unsynced: '已写入，但尚未刷盘',
  notInFile: html`不执行 <code>CONFIG REWRITE</code> 的话，下次启动不会理会这份日志。`,
  hold: '暂停时钟，在刷盘之前看到写入',
  pass: '让时间过去 1 秒',
  download: (file) => `下载 ${file}`,
  loses: (count) => (count ? `会丢失 ${number(count)} 处修改` : '不会丢失数据'),
  stopped: { shutdown: '服务器被关闭了。', kill: '进程被强制终止了。', powerCut: '电源被切断了。' },
  loaded: { log: '它从日志重启。', snapshot: '它从快照重启。', nothing: '重启时没有可加载的文件。' },
  keysThen: (before, after) => `原有 ${number(before)} 个键，重启后有 ${number(after)} 个。`,
  lost: (count) => (count ? `丢失了 ${number(count)} 处修改。` : '没有丢失数据。'),
  reasons: {
    notSaved: '上次快照之后的修改只在内存里。',
    notSynced: '它们已写入日志，但还只在操作系统的内存里：下一次刷盘还没到。',
    notLogged: '配置文件里有 appendonly yes，但日志当时是关闭的。',
    logIgnored: '日志里有它们，但配置文件里没有 appendonly yes。',
  },
  alsoGone: '连接、订阅、脚本缓存，以及没写进配置文件的设置都已清空。',
  saved: (who, keys) => html`${who} 把 ${number(keys)} 个键保存进了快照。`,
  example: {
    title: '最后一秒',
    intro: 'Redis 把每次写入记进日志，每秒刷盘一次。来了两笔订单，随后断电。',
    moral: '两笔订单都得到了 OK，但只有第一笔已经刷盘。',
    task: html`输入 <code>CONFIG SET appendfsync always</code>，设置一个键，再断一次电。`,
  },
};
