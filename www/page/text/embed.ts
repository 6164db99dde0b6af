// Words for an embed.

import { html } from 'lit';

const SCRIPT = html`<code>&lt;script type="text/redis"&gt;</code>`;

/** A span as a transcript writes it, such as `2s`, with its unit in words. */
const withUnit = (span: string, units: Record<string, string>): string =>
  span.replace(/\s*([a-z]+)$/i, (_, unit: string) => ` ${units[unit.toLowerCase()] ?? unit}`);

export const englishEmbed = {
  run: 'Run',
  steps: 'Steps',
  startOver: 'Start over',
  fullPage: 'Open in the full page',
  back: 'Back to the text',
  wait: (span: string) => `${span} later`,
  timeIsHeld: 'Time follows the steps',
  unreadable: 'This example cannot be run',
  strayTag: (tag: string) => html`The browser took <code>${tag}</code> for HTML. Put the example inside ${SCRIPT}.`,
};

export const simplifiedChineseEmbed: typeof englishEmbed = {
  run: '运行',
  steps: '步骤',
  startOver: '从头再来',
  fullPage: '在完整页面中打开',
  back: '返回正文',
  wait: (span) => `${withUnit(span, { ms: '毫秒', s: '秒', m: '分钟', h: '小时', d: '天' })}之后`,
  timeIsHeld: '时间随步骤推进',
  unreadable: '这个示例无法运行',
  strayTag: (tag) => html`浏览器把 <code>${tag}</code> 当成了 HTML。请把示例放进 ${SCRIPT}。`,
};

export const traditionalChineseEmbed: typeof englishEmbed = {
  run: '執行',
  steps: '步驟',
  startOver: '從頭再來',
  fullPage: '在完整頁面中開啟',
  back: '回到內文',
  wait: (span) => `${withUnit(span, { ms: '毫秒', s: '秒', m: '分鐘', h: '小時', d: '天' })}之後`,
  timeIsHeld: '時間隨步驟推進',
  unreadable: '這個範例無法執行',
  strayTag: (tag) => html`瀏覽器把 <code>${tag}</code> 當成了 HTML。請把範例放進 ${SCRIPT}。`,
};
