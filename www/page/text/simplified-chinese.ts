// The interface in Simplified Chinese, with the terms of mainland China. Model-written.

import { html } from 'lit';
import { simplifiedChineseCauses } from './causes';
import { simplifiedChineseEmbed } from './embed';
import type { Catalogue } from './english';
import { simplifiedKeys } from './keys';
import { simplifiedRace } from './race';
import { simplifiedChineseRealRedis } from './real-redis';
import { simplifiedChineseSettings } from './settings';
import { simplifiedChineseKeep } from './keep';
import { simplifiedChineseDebugger } from './debugger';
import { simplifiedChineseMessages } from './messages';
import { simplifiedChineseWorkbench } from './scripts';
import { simplifiedChineseSimulated } from './simulated';
import { simplifiedChineseQueue } from './transactions';
import { simplifiedChineseTime, simplifiedChineseTimeNotices } from './time';
import { number } from './wording';

export const simplifiedChinese: Catalogue = {
  number,
  time: simplifiedChineseTime,
  keep: simplifiedChineseKeep,
  realRedis: simplifiedChineseRealRedis,
  earlier: (count) => `更早的 ${number(count)} 条未显示`,
  page: {
    tagline: '看得见的 Redis',
    language: '语言',
    badRepeat: '模拟客户端每秒最多 1,000 次，重复的内容最多 10,000 字节。',
    dismiss: '关闭',
    noWasm: {
      title: 'Resplay 无法在这里启动',
      advice: html`它的 Redis 以 WebAssembly
        运行，而当前浏览器或本站的安全策略不允许这样做。请换用新版浏览器。如果这是你的网站，请在
        <code>script-src</code> 中加入 <code>'wasm-unsafe-eval'</code>。`,
    },
    crashed: 'Resplay 自身出错，引擎已停止。请先复制需要保留的内容，再刷新页面。',
    badClientName: '不能使用这个名字。名字要简短且不重复，以文字或数字开头，后面还可以用 _、- 或点。',
    takenFileName: '已有同名文件。',
  },
  causes: simplifiedChineseCauses,
  settings: simplifiedChineseSettings,
  terminal: {
    clients: '客户端',
    add: '添加客户端',
    full: (most) => `最多 ${most} 个客户端`,
    input: (name) => `${name} 的命令`,
    output: (name) => `${name} 的输出`,
    rename: (name) => `重命名 ${name}`,
    disconnect: (name) => `断开 ${name}`,
    reconnect: (name) => `重新连接 ${name}`,
    remove: (name) => `移除 ${name}`,
    interrupt: '停止等待，换一个新连接',
    openQuote: '引号未闭合 · Shift+Enter 换行',
    pending: (lines) => `还有 ${number(lines)} 行`,
    omitted: (characters) => `……另有 ${number(characters)} 个字符未显示`,
    status: {
      disconnected: '已断开',
      running: '运行中',
      blocked: '阻塞中',
      waiting: '等待中',
      queueing: '事务中',
      subscribed: '已订阅',
      watching: '监视中',
    },
    placeholder: {
      idle: '输入命令，或 HELP',
      disconnected: '输入命令即可重新连接',
      running: '脚本正在运行',
      blocked: '等待新元素',
      waiting: '等待服务器',
      queueing: '命令、EXEC 或 DISCARD',
      subscribed: '正在收听',
      watching: '命令，或 MULTI',
    },
  },
  notices: {
    ...simplifiedChineseTimeNotices,
    disconnected: () => '已断开连接。',
    closedByServer: () => '服务器关闭了连接。',
    reconnected: () => '已重新连接。',
    interrupted: () => 'Ctrl-C：已退出并重新连接。',
    linesDropped: ({ count }) => `等待中的 ${number(count)} 行不再执行。`,
    outputSkipped: ({ count }) => `${number(count)} 行没有提示符，已当作复制来的输出跳过。`,
    pasteTooLarge: ({ limitBytes }) => `未执行：终端一次最多接受 ${number(limitBytes)} 字节。按上箭头可找回文本。`,
    tooManyRepeats: ({ limit }) => `一条命令最多重复 ${number(limit)} 次。`,
    unknownFile: ({ name }) => `没有文件 ${name}。请在“脚本”视图中新建。`,
    unknownOption: ({ option }) => `这里不支持 redis-cli 的 ${option} 选项。可以用 --eval 文件 键 , 参数。`,
    unknownHelpTopic: ({ topic }) => `没有关于 ${topic} 的帮助。输入 HELP 查看主题。`,
  },
  keys: simplifiedKeys,
  race: simplifiedRace,
  stage: {
    title: '服务器在做什么',
    views: '视图',
    topics: { keys: '键', pubsub: '发布/订阅', lines: '队列', transactions: '事务', scripts: '脚本', race: '竞态' },
  },
  pubsub: {
    empty: {
      title: '还没有人在收听',
      advice: html`点击“播放”，或在一个终端输入 <code>SUBSCRIBE news</code>，再在另一个终端输入
        <code>PUBLISH news 你好</code>。`,
    },
    columns: { publishers: '发布者', topics: '频道与模式', subscribers: '订阅者' },
    kinds: { channel: '频道', pattern: '模式', shard: '分片频道' },
    sent: (count) => `已发 ${number(count)} 条`,
    received: (count) => (count > 0 ? `已收 ${number(count)} 条` : '尚未收到'),
    stoodFor: (token, matched) => `${token} 匹配“${matched}”`,
    unheard: '无人收听',
    more: (shown) => `只画出了 ${shown} 个。PUBSUB CHANNELS 可列出全部频道。`,
  },
  messages: simplifiedChineseMessages,
  simulated: simplifiedChineseSimulated,
  queue: simplifiedChineseQueue,
  workbench: simplifiedChineseWorkbench,
  debugger: simplifiedChineseDebugger,
  lines: {
    empty: {
      title: '没有人在等待',
      advice: html`在两个终端输入 <code>BLPOP jobs 0</code>，再在第三个终端输入 <code>RPUSH jobs resize</code>。`,
    },
    pushed: '推入',
    served: '已取到',
    waiting: (count) => `${count} 个在等待`,
    nobodyLeft: '无人等待',
    place: (place) => (place === 1 ? '下一个' : `第 ${place} 位`),
    noTimeout: '不超时',
    secondsLeft: (seconds) => `还剩 ${number(seconds)} 秒`,
    more: (shown) => `只画出了 ${shown} 个键。`,
  },
  transactions: {
    empty: {
      title: '还没有事务',
      advice: html`输入 <code>WATCH seats</code>、<code>MULTI</code> 和几条命令。在另一个终端修改这个键，再输入
        <code>EXEC</code>。`,
    },
    watched: '监视的键',
    queue: '队列',
    forecast: '如果现在 EXEC',
    ending: '结果',
    noWatch: '无',
    unchanged: '未被修改',
    expired: '已过期',
    brokenBy: (who, command) => html`被 ${who} 用 ${command} 修改`,
    moreWatches: '还有更多',
    beforeMulti: 'MULTI 之后开始排队',
    emptyQueue: '空',
    refused: '被拒绝',
    running: 'EXEC 正在执行。',
    willRun: '整个队列会一次执行完，其他客户端插不进来。',
    willAbort: '什么都不会执行：有命令被拒绝。',
    willBeNil: '什么都不会执行：监视的键已被修改。',
    executed: (commands, errors) => [
      `执行了 ${number(commands)} 条命令`,
      errors > 0 ? `${number(errors)} 条出错，但不会回滚。` : '其间没有其他客户端插入。',
    ],
    discarded: ['已放弃', '什么都没有执行。'],
    aborted: ['EXECABORT', '有命令被拒绝，所以什么都没有执行。'],
    watchBroken: ['EXEC 返回 nil', '监视的键已被修改，所以什么都没有执行。'],
  },
  scripts: {
    empty: {
      title: '还没有运行过脚本',
      advice: html`输入 <code>EVAL "return 1 + 1" 0</code>，或运行编辑器里的文件。`,
    },
    title: (who) => html`${who} 的脚本`,
    meter: '指令预算',
    used: (used, budget) => (budget ? `${number(used)} 条指令 · 预算 ${number(budget)}` : `${number(used)} 条指令`),
    phases: { underBudget: '预算之内', busy: 'BUSY', parked: '已挂起，仍为 BUSY' },
    othersWait: '其他客户端等待',
    othersBusy: '收到 BUSY',
    noBudget: 'lua-time-limit 为 0，脚本运行多久，其他客户端就等多久。',
    killable: (kill) => ['可以终止。', html`它还没有写入，进入 BUSY 后可用 ${kill} 终止。`],
    unkillable: ['无法终止。', html`它已经写入，只有 <code>SHUTDOWN NOSAVE</code> 能结束它。`],
    others: { waiting: '正在等待', refusedBusy: '收到 BUSY', killRefused: '收到 UNKILLABLE', quiet: '未发命令' },
    returned: '运行完毕。',
    failed: '因错误而结束。',
    stopped: '达到上限，已停止。',
    killed: (name) => `被 ${name} 终止。`,
    restart: {
      title: '服务器已重启',
      before: '重启前的键',
      after: '现在的键',
      lost: '丢失的写入',
      detail: '数据回到了上次保存时的样子。连接、订阅、配置和脚本缓存都已清空。',
    },
  },
  files: {
    title: '文件',
    none: '没有脚本文件',
    add: '新建文件',
    editor: (name) => `${name} 的 Lua 源代码`,
    rename: (name) => `重命名 ${name}`,
    remove: (name) => `删除 ${name}`,
    confirmRemove: (name) => `删除 ${name}？此操作无法撤销。`,
  },
  captions: {
    welcome: '下面每个终端都是一个客户端，连着同一个在本页运行的 Redis。',
    disconnected: (who) => html`${who} 的连接已关闭，它的订阅、等待和事务也随之结束。`,
    subscribed: (who, channel) => html`${who} 订阅了 ${channel}，此后发布到这里的消息都能收到。`,
    subscribedToPattern: (who, pattern) => html`${who} 订阅了 ${pattern}，名字与它匹配的频道都能收到。`,
    unsubscribed: (who, name) => html`${who} 不再收听 ${name}。`,
    published: (who, channel, reception) => html`${who} 向 ${channel} 发布了消息。${reception}`,
    unheard: '没有人在收听，Redis 也不留副本，这条消息就此丢失。',
    heardByOne: (who) => html`${who} 订阅了它，所以收到了。`,
    heardByPattern: (who, pattern) => html`频道名匹配 ${pattern}，所以 ${who} 收到了。`,
    heardByTwo: (one, other) => html`${one} 和 ${other} 都在收听，各收到一份。`,
    heardByMany: (count) => `${count} 个客户端在收听，各收到一份。`,
    heardRepeatedly: (who, times) => html`${who} 收到了 ${number(times)} 次，每个匹配的订阅各一次。`,
    databaseReplaced: (who) => html`${who} 清空或交换了整个数据库。`,
    blocked: (who, keys) => html`${keys} 里没有可取的元素，${who} 开始排队等待。`,
    served: (by, key, first, count) =>
      count > 1
        ? html`${by} 向 ${key} 添加了元素。${count} 个客户端按先来后到取到，${first} 最先。`
        : html`${by} 向 ${key} 添加了元素。${first} 排在最前，所以取到了。`,
    gaveUpWaiting: (who) => html`${who} 的等待结束了，什么也没有等到。`,
    watched: (who, key) => html`${who} 开始监视 ${key}。它若在 EXEC 之前被修改，事务就不会执行。`,
    watchBroken: (who, key, by, command) => html`${by} 用 ${command} 修改了 ${key}，破坏了 ${who} 的监视。`,
    watchExpired: (who, key) => html`${key} 过期了，破坏了 ${who} 的监视。`,
    transactionStarted: (who) => html`${who} 开启了事务。之后的命令先排队，到 EXEC 时才执行。`,
    queued: (who, command) => html`${who} 把 ${command} 放入队列，它还没有执行。`,
    queueRefused: (who, command) => html`Redis 拒绝让 ${command} 入队，所以 ${who} 的 EXEC 什么都不会执行。`,
    executed: (who, commands, errors) =>
      html`${who} 的 EXEC 一次执行了 ${number(commands)}
      条命令。${errors > 0 ? `其中 ${number(errors)} 条出错，Redis 不会回滚。` : ''}`,
    notExecuted: {
      discarded: (who) => html`${who} 放弃了事务，其中的命令都没有执行。`,
      aborted: (who) => html`有命令被拒绝，所以 ${who} 的 EXEC 什么都没有执行。`,
      watchBroken: (who) => html`监视的键已被修改，所以 ${who} 的 EXEC 什么都没有执行，返回 nil。`,
    },
    scriptStarted: (who) => html`${who} 的脚本独占了服务器，其他客户端都得等待。`,
    scriptOverBudget: (who) => html`${who} 的脚本用完了预算。它仍在运行，其他客户端现在会收到 BUSY。`,
    scriptParked: (who) =>
      html`${who} 的脚本在写入之后达到上限，已被挂起。在 SHUTDOWN NOSAVE 之前，Redis 一直是 BUSY。`,
    refusedBusy: (who) => html`有脚本超出预算且尚未结束，所以 ${who} 收到了 BUSY。`,
    killRefused: (who) => html`${who} 无法终止脚本：它已经写入，终止会留下做了一半的结果。`,
    killed: (who, by) => html`${by} 终止了 ${who} 的脚本。它没有写入过，数据没有变化。`,
    scriptEnded: {
      returned: (who) => html`${who} 的脚本从头运行到尾，其间没有其他客户端插入。`,
      failed: (who) => html`${who} 的脚本因错误而结束，此前的写入仍然保留。`,
      stopped: (who) => html`${who} 的脚本达到了 Resplay 的上限，且没有写入过，已被停止。`,
    },
    saved: (who, keys) => html`${who} 保存了 ${number(keys)} 个键。重启后会回到这一刻。`,
    restarted: (who, lost) =>
      html`${who} 关闭了服务器。它从上次保存处重启，${lost > 0 ? `丢失了 ${number(lost)} 次写入` : '没有丢失数据'}。`,
  },
  embed: simplifiedChineseEmbed,
  guide: {
    title: '示例',
    play: '播放',
    pause: '暂停',
    step: '单步',
    again: '重播',
    next: '下一个示例',
    yourTurn: '轮到你了',
    examples: {
      slow: simplifiedChineseSimulated.example,
      errors: simplifiedChineseQueue.example,
      message: {
        title: '发一条消息',
        intro: '两个客户端收听同一个频道，第三个发言。看看消息去了哪里。',
        moral: '发布者只指定频道，从不指定接收者。',
        task: html`在第三个终端输入 <code>PUBLISH news 再见</code>。在第一个终端按 Ctrl-C，然后再发一次。`,
      },
      patterns: {
        title: '按模式订阅',
        intro: '模式会订阅名字与它匹配的所有频道，哪怕这个频道还没有人用过。',
        moral: 'PUBLISH 返回的是投递次数，而不是客户端个数。两个模式都匹配，就投递两份。',
        task: html`发布一条消息，让两个订阅者恰好各收到一次。`,
      },
      queue: {
        title: '任务队列',
        intro: 'BLPOP 会一直等到列表里有元素。消费者依次排队，每个任务只交给其中一个。',
        moral: '与消息不同，没人等待的任务会留在列表里。',
        task: html`输入 <code>RPUSH jobs a b</code>，再输入 <code>LRANGE jobs 0 -1</code>。剩下的是哪个任务？`,
      },
      watch: {
        title: '被破坏的 WATCH',
        intro: '两个客户端都想要最后一个座位。如果别人先改了这个键，WATCH 就会取消事务。',
        moral: 'WATCH 并不加锁。落后的一方到 EXEC 时才知道，然后可以重试。',
        task: html`不用 WATCH 再做一遍。这时 <code>GET seats</code> 返回什么？`,
      },
      file: {
        title: '运行脚本文件',
        intro: '这个限流脚本在二十秒内只放行两次访问。逗号前面是键，后面是参数。',
        moral: '脚本把读取、判断和写入合成一步，别的访问插不进来。',
        task: html`修改 <code>limit.lua</code>，让它返回剩余的访问次数，再运行一次。`,
      },
      runaway: {
        title: '失控的脚本',
        intro: 'Redis 一次只做一件事。死循环会让所有人等待，五秒之后他们会收到 BUSY。',
        moral: '时间限制本身不会停止脚本，只是让 SCRIPT KILL 能被受理。',
        task: html`输入 <code>CONFIG SET lua-time-limit 500</code>，再播放一次。`,
      },
      unkillable: {
        title: '来不及终止',
        intro: '已经写入的脚本无法终止。唯一的出路会丢掉上次保存之后的所有写入。',
        moral: 'Redis 宁可丢掉整个脚本的结果，也不留下一半。',
        task: html`设置一个键，然后输入 <code>SHUTDOWN NOSAVE</code>。在两者之间加上 <code>SAVE</code> 再试一次。`,
      },
    },
  },
};
