// The words about several servers, in Traditional Chinese. Model-written.

import { html } from 'lit';
import { number, seconds } from '../wording';
import type { ServerWords } from './english';

export const serversInTraditionalChinese: ServerWords = {
  empty: { title: '目前只有一台伺服器', advice: html`複本會保存它的一份拷貝，獨立的伺服器則與它無關。` },
  addReplica: '新增複本',
  addServer: '新增伺服器',
  shown: '顯示哪台伺服器',
  server: (port) => `伺服器 ${port}`,
  roles: { primary: '主節點', replica: '複本', alone: '獨立', down: '已停機' },
  offset: (offset) => `偏移量 ${number(offset)}`,
  behind: (bytes) => `落後 ${number(bytes)} 位元組`,
  connecting: (port) => `連不上 ${port}`,
  syncing: '正在等待資料',
  snapshotIn: (left) => `${number(left)} 秒後送出快照`,
  noKeys: '沒有鍵',
  moreKeys: (count) => `另有 ${number(count)} 個`,
  absent: '不存在',
  overdue: '已過期，被隱藏',
  differs: '各伺服器上不一致',

  link: (one, other) => `${one} 與 ${other} 之間的連結`,
  delayOf: (one, other) => `${one} 與 ${other} 之間的延遲`,
  delay: (millis) => (millis === 0 ? '無延遲' : `延遲 ${seconds(millis)} 秒`),
  onTheirWay: '途中的寫入',
  moreWrites: (count) => `另有 ${number(count)} 筆`,
  cut: '切斷',
  heal: '恢復',

  actionsOf: (port) => `伺服器 ${port} 的更多操作`,
  actions: {
    promote: ['提升', '它成為主節點，其他複本改為跟隨它。'],
    start: ['啟動', '它帶著磁碟上的資料恢復運作。'],
    shutdown: ['正常關閉', '它依序停止；設有儲存點時會先儲存。'],
    kill: ['強制終止', '它立刻停止，不做任何儲存。'],
    powerCut: ['斷電', '它立刻停止，尚未同步到磁碟的內容會遺失。'],
    addReplica: ['新增複本', '一台新的伺服器跟隨它，一開始就已同步。'],
    remove: ['移除', '它和它的磁碟一起消失。'],
  },
  follow: '讓它跟隨',
  moveHere: '把用戶端移到這裡',
  lost: (count) => `${number(count)} 筆已確認的寫入遺失了`,
  acknowledgedBy: (port) => `由 ${port} 確認`,

  steps: {
    add: (port) => `新增伺服器 ${port}`,
    addReplica: (port, primary) => `新增 ${port}，作為 ${primary} 的複本`,
    removeServer: (port) => `移除伺服器 ${port}`,
    shutdown: (port) => `${port} 正常關閉`,
    kill: (port) => `${port} 被強制終止`,
    powerCut: (port) => `${port} 斷電`,
    start: (port) => `${port} 啟動`,
    promote: (port) => `${port} 被提升`,
    slow: (one, other, millis) => `連結 ${one}–${other} 要走 ${seconds(millis)} 秒`,
    cut: (one, other) => `連結 ${one}–${other} 被切斷`,
    heal: (one, other) => `連結 ${one}–${other} 恢復`,
    hold: (one, other) => `連結 ${one}–${other} 暫扣寫入`,
    deliver: (from, to) => `${from} 的一筆寫入抵達 ${to}`,
    configure: (port) => `${port} 取得設定`,
  },
  captions: {
    welcome: '每個終端機都是其中一台伺服器的用戶端，提示字元會標明是哪一台。',
    on: (port, sentence) => html`在 ${port} 上：${sentence}`,
    after: (step, sequel) => html`${step}。${sequel}`,
    sequels: {
      add: '它與其他伺服器無關。',
      addReplica: '它已有資料的拷貝，之後會收到每一筆寫入。',
      stop: '不會有伺服器自動接替它。',
      slow: '主節點回覆用戶端時並不等它。',
      cut: '兩台伺服器都不知情，寫入停在途中。',
      promote: '它現在接受寫入。',
    },
    onItsWay: '寫入已經確認，但還沒有抵達所有複本。',
    moved: (who, port) => html`${who} 改連 ${port}。`,
    follows: (port, primary) => `${port} 現在跟隨 ${primary}，並向它要求資料。`,
    promoted: (port) => `${port} 不再跟隨任何伺服器，開始接受寫入。`,
    fullSync: (port, before, after) =>
      `${port} 載入了主節點的快照。它原有 ${number(before)} 個鍵，現在有 ${number(after)} 個。`,
    partialSync: (port) => `${port} 從自己的偏移量接著同步，不需要快照。`,
    linkLost: (port) => `${port} 與主節點的連線中斷了。`,
    waits: (who) => html`${who} 在等待複本確認，其他用戶端不受影響。`,
    waitEnded: (who, count, wanted) =>
      html`${who} 的等待結束了：要求 ${number(wanted)} 個複本，確認了 ${number(count)} 個。`,
    unheardHere: '這台伺服器上沒有人在收聽。訊息也會送往複本，那裡的訂閱者不計入回傳值。',
  },
  causes: {
    readOnlyReplica: (port) => html`這台伺服器是複本。要寫入，請輸入 <code>connect 127.0.0.1 ${port}</code>。`,
    tooFewReplicas: (good, needed) =>
      `保持聯繫的複本有 ${number(good)} 個，而 min-replicas-to-write 要求 ${number(needed)} 個。`,
    primaryDown: '這個複本與主節點失去了聯繫，而且 replica-serve-stale-data 已關閉。',
    overdueOnReplica: (key) => html`${key} 已過期。在主節點的 DEL 抵達之前，複本只是隱藏它。`,
    tooFewAcknowledged: '等待結束時，收到寫入的複本還不夠。寫入不會被復原。',
  },
  example: {
    title: '容錯移轉弄丟了鎖',
    intro: '複本還沒收到寫入，主節點就已經回覆了。接著複本接替了它。',
    moral: '兩個用戶端都得到了 OK。還在途中的寫入，都可能在容錯移轉時遺失。',
    task: html`恢復連結，再讓 6379 跟隨 6380。五秒之後剩下的是誰的鎖？`,
  },
};
