// The interface in Traditional Chinese, with the terms of Taiwan. Model-written.

import { html } from 'lit';
import { traditionalChineseCauses } from './causes';
import { traditionalChineseEmbed } from './embed';
import type { Catalogue } from './english';
import { traditionalKeys } from './keys';
import { traditionalRace } from './race';
import { traditionalChineseRealRedis } from './real-redis';
import { traditionalChineseSettings } from './settings';
import { traditionalChineseKeep } from './keep';
import { traditionalChineseDebugger } from './debugger';
import { traditionalChineseMessages } from './messages';
import { traditionalChineseWorkbench } from './scripts';
import { traditionalChineseSimulated } from './simulated';
import { traditionalChineseQueue } from './transactions';
import { traditionalChineseTime, traditionalChineseTimeNotices } from './time';
import { number } from './wording';

export const traditionalChinese: Catalogue = {
  number,
  time: traditionalChineseTime,
  keep: traditionalChineseKeep,
  realRedis: traditionalChineseRealRedis,
  earlier: (count) => `較早的 ${number(count)} 筆未顯示`,
  page: {
    tagline: '看得見的 Redis',
    language: '語言',
    badRepeat: '模擬用戶端每秒最多 1,000 次，重複的內容最多 10,000 位元組。',
    dismiss: '關閉',
    noWasm: {
      title: 'Resplay 無法在這裡啟動',
      advice: html`它的 Redis 以 WebAssembly
        執行，但這個瀏覽器或本站的安全性政策不允許。請改用新版瀏覽器。如果這是你的網站，請在
        <code>script-src</code> 中加入 <code>'wasm-unsafe-eval'</code>。`,
    },
    crashed: 'Resplay 本身發生錯誤，引擎已停止。請先複製要保留的內容，再重新整理頁面。',
    badClientName: '無法使用這個名稱。名稱要簡短且不重複，以文字或數字開頭，後面還可以用 _、- 或點。',
    unreadableBranch: '這個分支已損毀，無法開啟。',
    takenFileName: '已有同名的檔案。',
  },
  causes: traditionalChineseCauses,
  settings: traditionalChineseSettings,
  terminal: {
    clients: '用戶端',
    add: '新增用戶端',
    full: (most) => `最多 ${most} 個用戶端`,
    input: (name) => `${name} 的指令`,
    output: (name) => `${name} 的輸出`,
    rename: (name) => `重新命名 ${name}`,
    disconnect: (name) => `中斷 ${name} 的連線`,
    reconnect: (name) => `重新連線 ${name}`,
    remove: (name) => `移除 ${name}`,
    interrupt: '停止等待，改用新的連線',
    openQuote: '引號未成對 · Shift+Enter 換行',
    pending: (lines) => `還有 ${number(lines)} 行`,
    omitted: (characters) => `……另有 ${number(characters)} 個字元未顯示`,
    status: {
      disconnected: '已斷線',
      running: '執行中',
      blocked: '阻塞中',
      waiting: '等待中',
      queueing: '交易中',
      subscribed: '已訂閱',
      watching: '監看中',
    },
    placeholder: {
      idle: '輸入指令，或 HELP',
      disconnected: '輸入指令即可重新連線',
      running: '腳本正在執行',
      blocked: '等待回覆',
      waiting: '等待伺服器',
      queueing: '指令、EXEC 或 DISCARD',
      subscribed: '正在收聽',
      watching: '指令，或 MULTI',
    },
  },
  notices: {
    ...traditionalChineseTimeNotices,
    disconnected: () => '已中斷連線。',
    closedByServer: () => '伺服器關閉了連線。',
    reconnected: () => '已重新連線。',
    interrupted: () => 'Ctrl-C：已離開並重新連線。',
    linesDropped: ({ count }) => `等待中的 ${number(count)} 行不再執行。`,
    outputSkipped: ({ count }) => `${number(count)} 行沒有提示字元，已視為複製來的輸出而略過。`,
    commandSkipped: ({ line, more }) =>
      `第 ${number(line)} 行像是指令，但不像其他指令那樣帶有提示字元，因此未執行。` +
      (more > 0 ? `後面還有 ${number(more)} 行也是如此。` : ''),
    pasteTooLarge: ({ limitBytes }) => `未執行：終端機一次最多接受 ${number(limitBytes)} 位元組。按向上鍵可找回文字。`,
    tooManyRepeats: ({ limit }) => `一個指令最多重複 ${number(limit)} 次。`,
    unknownFile: ({ name }) => `沒有檔案 ${name}。請在「腳本」檢視中新增。`,
    unknownOption: ({ option }) => `這裡不支援 redis-cli 的 ${option} 選項。可以用 --eval 檔案 鍵 , 引數。`,
    unknownHelpTopic: ({ topic }) => `沒有關於 ${topic} 的說明。輸入 HELP 查看主題。`,
  },
  keys: traditionalKeys,
  race: traditionalRace,
  stage: {
    title: '伺服器正在做什麼',
    views: '檢視',
    topics: { keys: '鍵', pubsub: '發布/訂閱', lines: '佇列', transactions: '交易', scripts: '腳本', race: '競態' },
  },
  pubsub: {
    empty: {
      title: '還沒有人在收聽',
      advice: html`按下「播放」，或在一個終端機輸入 <code>SUBSCRIBE news</code>，再到另一個輸入
        <code>PUBLISH news 你好</code>。`,
    },
    columns: { publishers: '發布者', topics: '頻道與模式', subscribers: '訂閱者' },
    kinds: { channel: '頻道', pattern: '模式', shard: '分片頻道' },
    sent: (count) => `已送出 ${number(count)} 則`,
    received: (count) => (count > 0 ? `已收到 ${number(count)} 則` : '尚未收到'),
    stoodFor: (token, matched) => `${token} 對應「${matched}」`,
    unheard: '無人收聽',
    more: (shown) => `只畫出 ${shown} 個。PUBSUB CHANNELS 可列出所有頻道。`,
  },
  messages: traditionalChineseMessages,
  simulated: traditionalChineseSimulated,
  queue: traditionalChineseQueue,
  workbench: traditionalChineseWorkbench,
  debugger: traditionalChineseDebugger,
  lines: {
    empty: {
      title: '沒有人在等待鍵',
      advice: html`在兩個終端機輸入 <code>BLPOP jobs 0</code>，再到第三個輸入 <code>RPUSH jobs resize</code>。`,
    },
    pushed: '推入',
    served: '已取得',
    waiting: (count) => `${count} 個在等待`,
    nobodyLeft: '無人等待',
    place: (place) => (place === 1 ? '下一個' : `第 ${place} 位`),
    noTimeout: '不逾時',
    secondsLeft: (seconds) => `還剩 ${number(seconds)} 秒`,
    more: (shown) => `只畫出 ${shown} 個鍵。`,
  },
  transactions: {
    empty: {
      title: '還沒有交易',
      advice: html`輸入 <code>WATCH seats</code>、<code>MULTI</code> 和幾個指令。到另一個終端機修改這個鍵，再輸入
        <code>EXEC</code>。`,
    },
    watched: '監看的鍵',
    queue: '佇列',
    forecast: '如果現在 EXEC',
    ending: '結果',
    noWatch: '無',
    unchanged: '未被修改',
    lapses: { expired: '已過期', evicted: '已被淘汰', fieldExpired: '有欄位過期' },
    brokenBy: (who, command) => html`被 ${who} 用 ${command} 修改`,
    moreWatches: '還有更多',
    beforeMulti: 'MULTI 之後開始排隊',
    emptyQueue: '空的',
    refusedCommand: '遭拒',
    running: 'EXEC 正在執行。',
    willRun: '整個佇列會一次執行完，其他用戶端無法插隊。',
    needsMulti: '會發生錯誤：要先執行 MULTI。',
    willBeRefused: '什麼都不會執行：Redis 會拒絕 EXEC 本身。',
    willAbort: '什麼都不會執行：有指令遭拒。',
    willBeNil: '什麼都不會執行：監看的鍵已被修改。',
    executed: (commands, errors) => [
      `執行了 ${number(commands)} 個指令`,
      errors > 0 ? `${number(errors)} 個失敗，但不會復原。` : '其間沒有其他用戶端插隊。',
    ],
    discarded: ['已捨棄', '什麼都沒有執行。'],
    aborted: ['EXECABORT', '有指令遭拒，所以什麼都沒有執行。'],
    refused: ['EXECABORT', 'Redis 拒絕了 EXEC 本身，所以什麼都沒有執行。'],
    watchBroken: ['EXEC 回傳 nil', '監看的鍵已被修改，所以什麼都沒有執行。'],
  },
  scripts: {
    empty: {
      title: '還沒有執行過腳本',
      advice: html`輸入 <code>EVAL "return 1 + 1" 0</code>，或執行編輯器裡的檔案。`,
    },
    title: (who) => html`${who} 的腳本`,
    meter: 'Lua 指令預算',
    used: (used, budget) =>
      budget ? `${number(used)} 個 Lua 指令 · 預算 ${number(budget)}` : `${number(used)} 個 Lua 指令`,
    phases: { underBudget: '預算之內', busy: 'BUSY', parked: '已擱置，仍為 BUSY' },
    othersWait: '其他用戶端等待',
    othersBusy: '收到 BUSY',
    noBudget: 'lua-time-limit 為 0，腳本執行多久，其他用戶端就等多久。',
    killable: (kill) => ['可以終止。', html`它還沒有寫入，進入 BUSY 後可用 ${kill} 終止。`],
    neverBusy: (kill) => ['無法終止。', html`它永遠不會進入 BUSY，${kill} 只能一直等待。`],
    unkillable: ['無法終止。', html`它已經寫入，只有 <code>SHUTDOWN NOSAVE</code> 能提前結束它。`],
    others: { waiting: '正在等待', refusedBusy: '收到 BUSY', killRefused: '收到 UNKILLABLE', quiet: '沒有在等待' },
    returned: '執行完畢。',
    failed: '因錯誤而結束。',
    stopped: '達到上限，已停止。',
    killed: (name) => `被 ${name} 終止。`,
    restart: {
      title: '伺服器已重新啟動',
      before: '原有的鍵',
      after: '現在的鍵',
      lost: '遺失的修改',
      detail: '只留下已儲存的資料。連線、訂閱、設定和腳本快取都已清空。',
    },
  },
  files: {
    title: '檔案',
    none: '沒有腳本檔案',
    add: '新增檔案',
    editor: (name) => `${name} 的 Lua 原始碼`,
    rename: (name) => `重新命名 ${name}`,
    remove: (name) => `刪除 ${name}`,
    confirmRemove: (name) => `要刪除 ${name} 嗎？刪除後無法復原。`,
  },
  captions: {
    welcome: '下方每個終端機都是一個用戶端，連到同一個在本頁執行的 Redis。',
    disconnected: (who) => html`${who} 的連線已關閉，它的訂閱、等待和交易也隨之結束。`,
    subscribed: (who, channel) => html`${who} 訂閱了 ${channel}，之後發布到這裡的訊息都會收到。`,
    subscribedToPattern: (who, pattern) => html`${who} 訂閱了 ${pattern}，名稱符合它的頻道都會收到。`,
    unsubscribed: (who, name) => html`${who} 取消訂閱了 ${name}。`,
    published: (who, channel, reception) => html`${who} 發布訊息到 ${channel}。${reception}`,
    unheard: '沒有人在收聽，Redis 也不留副本，這則訊息就此消失。',
    heardByOne: (who) => html`${who} 訂閱了它，所以收到了。`,
    heardByPattern: (who, pattern) => html`頻道名稱符合 ${pattern}，所以 ${who} 收到了。`,
    heardByTwo: (one, other) => html`${one} 和 ${other} 都在收聽，各收到一份。`,
    heardByMany: (count) => `${count} 個用戶端在收聽，各收到一份。`,
    heardRepeatedly: (who, times) => html`${who} 收到了 ${number(times)} 次，每個符合的訂閱各一次。`,
    databaseReplaced: (who) => html`${who} 清空或交換了整個資料庫。`,
    blocked: {
      element: (who, keys) => html`${keys} 裡沒有可取的元素，${who} 開始排隊等待。`,
      entries: (who, keys) => html`${keys} 裡沒有新的項目，${who} 開始等待。`,
      replicas: (who) => html`${who} 在等待複本確認，而這台伺服器沒有複本。`,
    },
    served: {
      added: (by, key) => html`${by} 在 ${key} 加入了元素。`,
      cameToHave: (key) => html`${key} 裡有了可取的內容。`,
      first: (cause, who) => html`${cause}${who} 排在最前面，所以取得了。`,
      outOfTurn: (cause, who) => html`${cause}${who} 取得了：排在前面的用戶端等的是別的內容。`,
      inOrder: (cause, count, first) => html`${cause}${count} 個用戶端依先來後到取得，${first} 最先。`,
      fromSeveral: (count) => `${count} 個等待中的用戶端各自從所等的鍵取得了內容。`,
    },
    waitFailed: (who, key, error) => html`${who} 對 ${key} 的等待以錯誤結束：${error}`,
    gaveUpOnReplicas: (who) => html`${who} 的等待結束了，沒有任何複本確認。`,
    gaveUpWaiting: (who) => html`${who} 的等待結束了，什麼也沒有等到。`,
    watched: (who, key) => html`${who} 開始監看 ${key}。它若在 EXEC 之前被修改，交易就不會執行。`,
    watchBroken: (who, key, by, command) => html`${by} 用 ${command} 修改了 ${key}，破壞了 ${who} 的監看。`,
    watchLapsed: {
      expired: (who, key) => html`${key} 過期了，破壞了 ${who} 的監看。`,
      evicted: (who, key) => html`Redis 淘汰了 ${key}，破壞了 ${who} 的監看。`,
      fieldExpired: (who, key) => html`${key} 有欄位過期，破壞了 ${who} 的監看。`,
    },
    transactionStarted: (who) => html`${who} 開始了交易。之後的指令先排隊，到 EXEC 時才執行。`,
    queued: (who, command) => html`${who} 把 ${command} 排入佇列，它還沒有執行。`,
    queueRefused: (who, command) => html`Redis 拒絕把 ${command} 排入佇列，所以 ${who} 的 EXEC 什麼都不會執行。`,
    executed: (who, commands, errors) =>
      html`${who} 的 EXEC 一次執行了 ${number(commands)}
      個指令。${errors > 0 ? `其中 ${number(errors)} 個失敗，Redis 不會復原。` : ''}`,
    notExecuted: {
      discarded: (who) => html`${who} 捨棄了交易，其中的指令都沒有執行。`,
      aborted: (who) => html`有指令遭拒，所以 ${who} 的 EXEC 什麼都沒有執行。`,
      refused: (who) => html`Redis 拒絕了 ${who} 的 EXEC 並捨棄交易，其中的指令都沒有執行。`,
      watchBroken: (who) => html`監看的鍵已被修改，所以 ${who} 的 EXEC 什麼都沒有執行，回傳 nil。`,
    },
    scriptStarted: (who) => html`${who} 的腳本獨占了伺服器，其他用戶端都得等待。`,
    scriptOverBudget: (who) => html`${who} 的腳本用完了預算。它仍在執行，其他用戶端現在會收到 BUSY。`,
    scriptParked: (who) =>
      html`${who} 的腳本在寫入之後達到上限，已被擱置。在 SHUTDOWN NOSAVE 之前，Redis 一直是 BUSY。`,
    refusedBusy: (who) => html`有腳本超出預算且尚未結束，所以 ${who} 收到了 BUSY。`,
    refusedParked: (who) => html`有腳本被擱置且尚未結束，所以 ${who} 收到了 BUSY。`,
    killRefused: (who) => html`${who} 無法終止腳本：它已經寫入，終止會留下做到一半的結果。`,
    killed: (who, by) => html`${by} 終止了 ${who} 的腳本。它沒有寫入過，不會留下做到一半的結果。`,
    scriptEnded: {
      returned: (who) => html`${who} 的腳本從頭執行到尾，其間沒有其他用戶端插隊。`,
      returnedLate: (who) => html`${who} 的腳本超出了預算，但仍執行到結束。`,
      failed: (who) => html`${who} 的腳本因錯誤而結束，先前的寫入仍會保留。`,
      stopped: (who) => html`${who} 的腳本達到 Resplay 的上限，且沒有寫入過，已被停止。`,
    },
    saved: (who, keys) => html`${who} 儲存了 ${number(keys)} 個鍵。SHUTDOWN NOSAVE 之後會回到這一刻。`,
    restarted: (who, lost) =>
      html`${who}
      關閉了伺服器。它帶著已儲存的資料重新啟動，${lost > 0 ? `遺失了 ${number(lost)} 處修改` : '沒有遺失資料'}。`,
  },
  embed: traditionalChineseEmbed,
  guide: {
    title: '範例',
    play: '播放',
    pause: '暫停',
    step: '單步',
    again: '重播',
    next: '下一個範例',
    apart: '你的內容仍然保留。',
    yourTurn: '換你試試',
    examples: {
      slow: traditionalChineseSimulated.example,
      errors: traditionalChineseQueue.example,
      message: {
        title: '傳送一則訊息',
        intro: '兩個用戶端收聽同一個頻道，第三個發言。看看訊息去了哪裡。',
        moral: '發布者只指定頻道，從不指定接收者。',
        task: html`在第三個終端機輸入 <code>PUBLISH news 再見</code>。到第一個按 Ctrl-C，然後再傳一次。`,
      },
      patterns: {
        title: '依模式訂閱',
        intro: '模式會訂閱名稱符合它的所有頻道，即使那個頻道還沒有人用過。',
        moral: 'PUBLISH 回傳的是送達次數，而不是用戶端個數。兩個模式都符合，就送兩份。',
        task: html`發布一則訊息，讓兩個訂閱者剛好各收到一次。`,
      },
      queue: {
        title: '工作佇列',
        intro: 'BLPOP 會一直等到串列裡有元素。消費者依序排隊，每件工作只交給其中一個。',
        moral: '和訊息不同，沒人等待的工作會留在串列裡。',
        task: html`輸入 <code>RPUSH jobs a b</code>，再輸入 <code>LRANGE jobs 0 -1</code>。剩下的是哪件工作？`,
      },
      watch: {
        title: '被破壞的 WATCH',
        intro: '兩個用戶端都想要最後一個座位。如果別人先改了這個鍵，WATCH 就會取消交易。',
        moral: 'WATCH 並不上鎖。落後的一方到 EXEC 時才知道，然後可以重試。',
        task: html`不用 WATCH 再做一遍。這時 <code>GET seats</code> 回傳什麼？`,
      },
      file: {
        title: '執行腳本檔案',
        intro: '這個限流腳本在二十秒內只放行兩次存取。逗號前面是鍵，後面是引數。',
        moral: '腳本把讀取、判斷和寫入合成一步，別的存取無法插隊。',
        task: html`修改 <code>limit.lua</code>，讓它回傳剩餘的存取次數，再執行一次。`,
      },
      runaway: {
        title: '失控的腳本',
        intro: 'Redis 一次只做一件事。無窮迴圈會讓所有人等待，五秒之後他們會收到 BUSY。',
        moral: '時間限制本身不會停止腳本，只是讓 SCRIPT KILL 能被受理。',
        task: html`輸入 <code>CONFIG SET lua-time-limit 500</code>，再播放一次。`,
      },
      unkillable: {
        title: '來不及終止',
        intro: '已經寫入的腳本無法終止。唯一的出路會失去上次儲存之後的所有寫入。',
        moral: 'Redis 寧可捨棄整個腳本的結果，也不留下一半。',
        task: html`設定一個鍵，然後輸入 <code>SHUTDOWN NOSAVE</code>。在兩者之間加上 <code>SAVE</code> 再試一次。`,
      },
    },
  },
};
