// Translates Resplay's own error messages, which the engine and the command line write in English.
//
// As with gettext, the English is the key. Each `{}` in it stands for a value, which the translation places with `{0}`,
// `{1}` and so on. A value may be a message itself. What has no translation, such as a reply of Redis, stays as it is.

import { escapeRegExp } from 'es-toolkit';

/** None of ours is longer, unless a user's text is most of it. */
const LONGEST_MESSAGE = 1000;

export function translatedBy(translations: Record<string, string>): (message: string) => string {
  return function translate(message): string {
    if (message.length > LONGEST_MESSAGE) return message;
    const longestFirst = Object.entries(translations).sort(([a], [b]) => b.length - a.length);
    for (const [english, translation] of longestFirst) {
      const values = new RegExp(`^${english.split('{}').map(escapeRegExp).join('(.+?)')}$`, 's').exec(message);
      if (values)
        return translation.replace(/\{(\d)\}/g, (_, place: string) => translate(values[Number(place) + 1] ?? ''));
    }
    return message;
  };
}
