// Words for a step that the exported shell script must not simply send to a real Redis.

import type { Danger } from '../../engine/load';
import { number } from './wording';

export const englishRealRedis = {
  refused: (step: number) => `No script was written, because of step ${number(step)}`,
  refusedAdvice: 'Save a transcript, take that step out of it, then open it and export again.',
  needsFlush: (step: number) => `The script runs only with --flush, because of step ${number(step)}`,
  needsFlushAdvice: '--flush erases the whole server, so use one that holds nothing you need.',
  dangers: {
    unknown: (command) => `Resplay does not know ${command}, and cannot tell what it would touch.`,
    erases: (command) => `${command} erases or replaces what other programs keep on the server.`,
    otherClients: (command) => `${command} can reach other programs’ connections or scripts.`,
    wholeServer: (command) => `${command} changes the server for every program that uses it.`,
    searches: (command) => `${command} shows this script what other programs keep, and it may then act on that.`,
    cutShort: (command) => `${command} is stopped before it ends, so Resplay has not seen all that it calls.`,
    stops: (command) => `${command} would stop a real server.`,
    lasting: (command) => `${command} can change a real server for good, or reach another one.`,
    locksOut: (command) => `${command} can lock every program out of a real server.`,
    hangs: (command) => `This ${command} may hang a real server, with no way to end it.`,
  } satisfies Record<Danger, (command: string) => string>,
};

export const simplifiedChineseRealRedis: typeof englishRealRedis = {
  refused: (step) => `因为第 ${number(step)} 步，没有导出脚本`,
  refusedAdvice: '请先保存会话记录，删掉这一步，再打开它重新导出。',
  needsFlush: (step) => `因为第 ${number(step)} 步，脚本必须加上 --flush 才能运行`,
  needsFlushAdvice: '--flush 会清空整个服务器，请只用在没有重要数据的服务器上。',
  dangers: {
    unknown: (command) => `Resplay 不认识 ${command}，无法判断它会改动什么。`,
    erases: (command) => `${command} 会清除或替换其他程序存放在服务器上的内容。`,
    otherClients: (command) => `${command} 可能影响其他程序的连接或脚本。`,
    wholeServer: (command) => `${command} 改动的是整个服务器，会影响所有使用它的程序。`,
    searches: (command) => `${command} 会让这个脚本看到其他程序的数据，脚本可能接着改动它们。`,
    cutShort: (command) => `${command} 还没结束就被中止了，Resplay 没有看到它会调用的全部命令。`,
    stops: (command) => `${command} 会关闭真正的服务器。`,
    lasting: (command) => `${command} 可能永久改变真正的服务器，或者连到另一台服务器。`,
    locksOut: (command) => `${command} 可能让所有程序都连不上真正的服务器。`,
    hangs: (command) => `这条 ${command} 可能让真正的服务器卡死，而且无法中止。`,
  },
};

export const traditionalChineseRealRedis: typeof englishRealRedis = {
  refused: (step) => `因為第 ${number(step)} 步，沒有匯出腳本`,
  refusedAdvice: '請先儲存操作記錄，刪掉這一步，再開啟它重新匯出。',
  needsFlush: (step) => `因為第 ${number(step)} 步，腳本必須加上 --flush 才能執行`,
  needsFlushAdvice: '--flush 會清空整個伺服器，請只用在沒有重要資料的伺服器上。',
  dangers: {
    unknown: (command) => `Resplay 不認得 ${command}，無法判斷它會更動什麼。`,
    erases: (command) => `${command} 會清除或取代其他程式存放在伺服器上的內容。`,
    otherClients: (command) => `${command} 可能影響其他程式的連線或腳本。`,
    wholeServer: (command) => `${command} 更動的是整個伺服器，會影響所有使用它的程式。`,
    searches: (command) => `${command} 會讓這個腳本看到其他程式的資料，腳本可能接著更動它們。`,
    cutShort: (command) => `${command} 還沒結束就被中止了，Resplay 沒有看到它會呼叫的全部命令。`,
    stops: (command) => `${command} 會關閉真正的伺服器。`,
    lasting: (command) => `${command} 可能永久改變真正的伺服器，或者連到另一台伺服器。`,
    locksOut: (command) => `${command} 可能讓所有程式都連不上真正的伺服器。`,
    hangs: (command) => `這條 ${command} 可能讓真正的伺服器卡死，而且無法中止。`,
  },
};
