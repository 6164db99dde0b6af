// The words of the Disk view, in Traditional Chinese. Model-written.

import { html } from 'lit';
import { measured, number } from '../wording';
import type { DiskWords } from './english';

export const diskInTraditionalChinese: DiskWords = {
  memory: '記憶體',
  snapshot: '快照',
  log: '日誌',
  keys: measured('個鍵'),
  places: {
    saving: '正在儲存',
    both: '兩處都有',
    memory: '只在記憶體',
    snapshot: '已進快照',
    written: '尚未同步',
    synced: '已進日誌',
  },
  noSnapshot: html`還沒有。<code>SAVE</code> 會儲存一份。`,
  lacks: (count) => (count ? `缺少之後的 ${number(count)} 處修改。` : '包含所有修改。'),
  saving: '正在儲存，內容是儲存開始那一刻的資料。',
  savePoint: (span, changes) => `過了 ${span}，且有 ${number(changes)} 處修改`,
  savePoints: '自動儲存的條件：',
  noSavePoints: '不會自動儲存。',
  noLog: html`未開啟。<code>CONFIG SET appendonly yes</code> 可以開啟。`,
  bytes: measured('位元組'),
  base: (keys) => `基礎檔：${number(keys)} 個鍵的快照`,
  rewriting: '正在寫新的基礎檔。',
  rewritten: (before, after) => `上次重寫讓日誌從 ${number(before)} 位元組變成了 ${number(after)} 位元組。`,
  unsynced: '已寫入，但尚未同步',
  notInFile: html`不執行 <code>CONFIG REWRITE</code> 的話，下次啟動不會理會這份日誌。`,
  hold: '暫停時鐘，在同步之前看到寫入',
  pass: '讓時間過去 1 秒',
  download: (file) => `下載 ${file}`,
  loses: (count) => (count ? `會遺失 ${number(count)} 處修改` : '不會遺失資料'),
  stopped: { shutdown: '伺服器被關閉了。', kill: '行程被強制終止了。', powerCut: '電源被切斷了。' },
  loaded: { log: '它從日誌重新啟動。', snapshot: '它從快照重新啟動。', nothing: '重新啟動時沒有可載入的檔案。' },
  keysThen: (before, after) => `原有 ${number(before)} 個鍵，重新啟動後有 ${number(after)} 個。`,
  lost: (count) => (count ? `遺失了 ${number(count)} 處修改。` : '沒有遺失資料。'),
  reasons: {
    notSaved: '上次快照之後的修改只在記憶體裡。',
    notSynced: '它們已寫入日誌，但還只在作業系統的記憶體裡：下一次同步還沒到。',
    notLogged: '設定檔裡有 appendonly yes，但日誌當時是關閉的。',
    logIgnored: '日誌裡有它們，但設定檔裡沒有 appendonly yes。',
  },
  alsoGone: '連線、訂閱、腳本快取，以及沒寫進設定檔的設定都已清空。',
  saved: (who, keys) => html`${who} 把 ${number(keys)} 個鍵存進了快照。`,
  example: {
    title: '最後一秒',
    intro: 'Redis 把每次寫入記進日誌，每秒同步到磁碟一次。來了兩筆訂單，隨後斷電。',
    moral: '兩筆訂單都得到了 OK，但只有第一筆已經同步。',
    task: html`輸入 <code>CONFIG SET appendfsync always</code>，設定一個鍵，再斷一次電。`,
  },
};
