// Words for the settings. The Chinese ones are model-written.

export const englishSettings = {
  title: 'Settings',
  colours: 'Colours',
  schemes: { system: 'As the system', light: 'Light', dark: 'Dark' },
  large: 'Large type, for a lecture room',
};

export const simplifiedChineseSettings: typeof englishSettings = {
  title: '设置',
  colours: '配色',
  schemes: { system: '跟随系统', light: '浅色', dark: '深色' },
  large: '大字号，适合课堂投影',
};

export const traditionalChineseSettings: typeof englishSettings = {
  title: '設定',
  colours: '配色',
  schemes: { system: '跟隨系統', light: '淺色', dark: '深色' },
  large: '大字體，適合課堂投影',
};
