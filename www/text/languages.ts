// The languages of the interface, and which of them a visitor gets first.

import { english, watchInEnglish, type WatchWords } from './english';
import { simplifiedChinese, watchInSimplifiedChinese } from './simplified-chinese';
import { traditionalChinese, watchInTraditionalChinese } from './traditional-chinese';

export const LANGUAGES = {
  en: { name: 'English', text: english },
  'zh-Hans': { name: '简体中文', text: simplifiedChinese },
  'zh-Hant': { name: '繁體中文', text: traditionalChinese },
};

export type Language = keyof typeof LANGUAGES;

/** Apart from the rest, so that only the page that needs them loads them. */
export const WATCH_WORDS: Record<Language, WatchWords> = {
  en: watchInEnglish,
  'zh-Hans': watchInSimplifiedChinese,
  'zh-Hant': watchInTraditionalChinese,
};

/** `wishes` are language tags, the most wanted first. */
export function preferredLanguage(wishes: readonly string[]): Language {
  const wish = wishes.find((tag) => /^(en|zh)(-|$)/i.test(tag));
  if (!wish || /^en/i.test(wish)) return 'en';
  return new Intl.Locale(wish).maximize().script === 'Hant' ? 'zh-Hant' : 'zh-Hans';
}
