// The full page inside an iframe, where it shows a shared link as an embed.

import { instantiate } from '../engine/load';
import { readLink } from '../session/saving/link';
import { LANGUAGES, preferredLanguage } from '../text/languages';
import { setFullPage } from './full-page';
import type { LabElement } from './lab';
import { OPTIONS } from './source';
import { languageAround } from './surroundings';

/** `index.html?embed#v1.…` shows a shared link as an embed, with its options in the query. */
export async function embedLink(lab: LabElement): Promise<void> {
  const query = new URLSearchParams(location.search);
  setFullPage(location.pathname);
  document.documentElement.lang = preferredLanguage(navigator.languages);
  lab.hidden = lab.isRecording = true;
  lab.removeAttribute('page');
  for (const name of [...OPTIONS, 'clients', 'pause']) {
    if (query.has(name)) lab.setAttribute(name, query.get(name) ?? '');
  }
  addEventListener('hashchange', () => location.reload());
  const link = await instantiate().then(
    (engine) => (location.hash ? readLink(location.hash, engine.mostTranscriptBytes()) : { text: '' }),
    // The lab then says why it cannot start.
    () => ({ text: '' }),
  );
  if ('text' in link) {
    lab.source = link.text;
    lab.hidden = false;
  } else {
    const { text } = LANGUAGES[languageAround(lab, query.get('lang') ?? undefined)];
    lab.replaceWith(
      Object.assign(document.createElement('p'), { role: 'alert', textContent: text.keep.news[link.fault] }),
    );
  }
}
