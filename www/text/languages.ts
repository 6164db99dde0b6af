// The languages of the interface, and which of them a visitor gets first.

import { english } from './english';
import { simplifiedChinese } from './simplified-chinese';
import { traditionalChinese } from './traditional-chinese';

export const LANGUAGES = {
  en: { name: 'English', text: english },
  'zh-Hans': { name: '简体中文', text: simplifiedChinese },
  'zh-Hant': { name: '繁體中文', text: traditionalChinese },
};

export type Language = keyof typeof LANGUAGES;

/** `wishes` are language tags, the most wanted first. */
export function preferredLanguage(wishes: readonly string[]): Language {
  const wish = wishes.find((tag) => /^(en|zh)(-|$)/i.test(tag));
  if (!wish || /^en/i.test(wish)) return 'en';
  return new Intl.Locale(wish).maximize().script === 'Hant' ? 'zh-Hant' : 'zh-Hans';
}
