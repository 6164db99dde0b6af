import type { Language } from '../languages';
import { english, type HomeworkWords } from './english';
import { simplifiedChinese } from './simplified-chinese';
import { traditionalChinese } from './traditional-chinese';

export const HOMEWORK: Record<Language, HomeworkWords> = {
  en: english,
  'zh-Hans': simplifiedChinese,
  'zh-Hant': traditionalChinese,
};
