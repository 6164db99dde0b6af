// Words for the script editor, the script cache and the function libraries.

import { html } from 'lit';
import { number, type Part } from './wording';

export const englishWorkbench = {
  onServer: 'On the server',
  shelves: { run: 'Last run', cache: 'Cache', libraries: 'Libraries' },
  emptyCache: {
    title: 'The script cache is empty',
    advice: html`<code>EVAL</code> and <code>SCRIPT LOAD</code> keep a script here, so that <code>EVALSHA</code> can
      name it by its SHA.`,
  },
  noLibraries: {
    title: 'No function libraries',
    advice: html`Start a file with <code>#!lua name=mylib</code>, register its functions, and press Load.`,
  },
  sampleLibrary: 'Write a sample',
  aboutCache: html`<code>SCRIPT FLUSH</code> or a restart empties the cache. <code>EVALSHA</code> then gets NOSCRIPT.`,
  aboutLibraries: html`<code>FCALL</code> runs a function by its name. Libraries are saved with the data.`,
  more: (count: number) => `and ${number(count)} more`,
  run: 'Run',
  load: 'Load',
  call: 'Call',
  runAs: 'Client that sends it',
  function: 'Function',
  loadFirst: 'Load it to call its functions.',
  standings: {
    cached: '✓ cached',
    uncached: 'not cached',
    loaded: '✓ loaded',
    outdated: 'differs from the loaded one',
    unloaded: 'not loaded',
  },
  problems: {
    openQuote: 'A quote is not closed, or has text right after it.',
    comma: 'Separate keys with spaces, and put the other arguments in ARGV.',
  },
  line: (line: number) => `line ${line}`,
  faults: {
    syntax: (line: number) => `Line ${line} does not compile:`,
    run: (line: number) => `The last run failed on line ${line}:`,
  },
  parts: {
    shown: (first: number, last: number, all: number) => `Lines ${number(first)}–${number(last)} of ${number(all)}`,
    earlier: 'Earlier lines',
    later: 'Later lines',
  },
  open: 'Open a Lua file from disk',
  openings: {
    hadBom: (name: string) =>
      `${name} began with a BOM, which Redis does not compile. This copy has none. Save the file as UTF-8 without a BOM before you send it with redis-cli.`,
    tooLarge: (name: string, kilobytes: number) => `${name} was not opened: the limit is ${kilobytes} KB.`,
    notText: (name: string) => `${name} was not opened: it is not UTF-8 text. Save it as UTF-8 and try again.`,
    unreadable: (name: string) => `${name} could not be read.`,
  },
  captions: {
    scriptLoaded: (who: Part, sha: Part) => html`${who} cached a script without running it. Its SHA is ${sha}.`,
    scriptsFlushed: (who: Part) => html`${who} emptied the script cache. EVALSHA now gets NOSCRIPT.`,
    libraryLoaded: (who: Part, name: Part) => html`${who} loaded the library ${name}, for any client to call.`,
  },
};

export const simplifiedChineseWorkbench: typeof englishWorkbench = {
  onServer: '服务器上',
  shelves: { run: '最近运行', cache: '缓存', libraries: '函数库' },
  emptyCache: {
    title: '脚本缓存是空的',
    advice: html`<code>EVAL</code> 和 <code>SCRIPT LOAD</code> 会把脚本留在这里，之后 <code>EVALSHA</code> 凭 SHA
      即可运行。`,
  },
  noLibraries: {
    title: '还没有函数库',
    advice: html`以 <code>#!lua name=mylib</code> 作为文件首行，注册函数，再点击“加载”。`,
  },
  sampleLibrary: '写一个示例',
  aboutCache: html`<code>SCRIPT FLUSH</code> 或重启会清空缓存，之后 <code>EVALSHA</code> 会收到 NOSCRIPT。`,
  aboutLibraries: html`<code>FCALL</code> 按名字调用函数。函数库随数据一起保存。`,
  more: (count) => `还有 ${number(count)} 个`,
  run: '运行',
  load: '加载',
  call: '调用',
  runAs: '由哪个客户端发送',
  function: '函数',
  loadFirst: '加载后才能调用其中的函数。',
  standings: {
    cached: '✓ 已缓存',
    uncached: '未缓存',
    loaded: '✓ 已加载',
    outdated: '与已加载的不同',
    unloaded: '未加载',
  },
  problems: {
    openQuote: '有引号没有闭合，或引号后紧跟着文字。',
    comma: '键之间用空格分隔，其他参数请填在 ARGV 中。',
  },
  line: (line) => `第 ${line} 行`,
  faults: { syntax: (line) => `第 ${line} 行无法编译：`, run: (line) => `上次运行在第 ${line} 行出错：` },
  parts: {
    shown: (first, last, all) => `第 ${number(first)}–${number(last)} 行，共 ${number(all)} 行`,
    earlier: '前面的行',
    later: '后面的行',
  },
  open: '从磁盘打开 Lua 文件',
  openings: {
    hadBom: (name) =>
      `${name} 以 BOM 开头，Redis 无法编译。这份副本已去掉 BOM。用 redis-cli 发送前，请把文件另存为不带 BOM 的 UTF-8。`,
    tooLarge: (name, kilobytes) => `未打开 ${name}：文件不能超过 ${kilobytes} KB。`,
    notText: (name) => `未打开 ${name}：它不是 UTF-8 文本。请另存为 UTF-8 后再试。`,
    unreadable: (name) => `无法读取 ${name}。`,
  },
  captions: {
    scriptLoaded: (who, sha) => html`${who} 缓存了一个脚本，但没有运行它。它的 SHA 是 ${sha}。`,
    scriptsFlushed: (who) => html`${who} 清空了脚本缓存，EVALSHA 现在会收到 NOSCRIPT。`,
    libraryLoaded: (who, name) => html`${who} 加载了函数库 ${name}，供各个客户端调用。`,
  },
};

export const traditionalChineseWorkbench: typeof englishWorkbench = {
  onServer: '伺服器上',
  shelves: { run: '最近執行', cache: '快取', libraries: '函式庫' },
  emptyCache: {
    title: '腳本快取是空的',
    advice: html`<code>EVAL</code> 和 <code>SCRIPT LOAD</code> 會把腳本留在這裡，之後 <code>EVALSHA</code> 憑 SHA
      就能執行。`,
  },
  noLibraries: {
    title: '還沒有函式庫',
    advice: html`以 <code>#!lua name=mylib</code> 作為檔案的第一行，註冊函式，再按下「載入」。`,
  },
  sampleLibrary: '寫一個範例',
  aboutCache: html`<code>SCRIPT FLUSH</code> 或重新啟動會清空快取，之後 <code>EVALSHA</code> 會收到 NOSCRIPT。`,
  aboutLibraries: html`<code>FCALL</code> 依名稱呼叫函式。函式庫會隨資料一起儲存。`,
  more: (count) => `還有 ${number(count)} 個`,
  run: '執行',
  load: '載入',
  call: '呼叫',
  runAs: '由哪個用戶端送出',
  function: '函式',
  loadFirst: '載入後才能呼叫其中的函式。',
  standings: {
    cached: '✓ 已快取',
    uncached: '未快取',
    loaded: '✓ 已載入',
    outdated: '與已載入的不同',
    unloaded: '未載入',
  },
  problems: {
    openQuote: '有引號沒有成對，或引號後緊接著文字。',
    comma: '鍵之間用空格分隔，其他引數請填在 ARGV。',
  },
  line: (line) => `第 ${line} 行`,
  faults: { syntax: (line) => `第 ${line} 行無法編譯：`, run: (line) => `上次執行在第 ${line} 行失敗：` },
  parts: {
    shown: (first, last, all) => `第 ${number(first)}–${number(last)} 行，共 ${number(all)} 行`,
    earlier: '前面的行',
    later: '後面的行',
  },
  open: '從磁碟開啟 Lua 檔案',
  openings: {
    hadBom: (name) =>
      `${name} 以 BOM 開頭，Redis 無法編譯。這份副本已移除 BOM。用 redis-cli 送出前，請把檔案另存為不含 BOM 的 UTF-8。`,
    tooLarge: (name, kilobytes) => `未開啟 ${name}：檔案不能超過 ${kilobytes} KB。`,
    notText: (name) => `未開啟 ${name}：它不是 UTF-8 文字。請另存為 UTF-8 後再試。`,
    unreadable: (name) => `無法讀取 ${name}。`,
  },
  captions: {
    scriptLoaded: (who, sha) => html`${who} 快取了一個腳本，但沒有執行它。它的 SHA 是 ${sha}。`,
    scriptsFlushed: (who) => html`${who} 清空了腳本快取，EVALSHA 現在會收到 NOSCRIPT。`,
    libraryLoaded: (who, name) => html`${who} 載入了函式庫 ${name}，供各個用戶端呼叫。`,
  },
};
