// What the Races view shows first: what it is for, and the examples to pick from.

import { css, html, nothing, type TemplateResult } from 'lit';
import type { RaceWords } from '../text/race';
import { FIXES, type RaceName, RACES } from './examples';

export function gallery(words: RaceWords, pick: (name: RaceName) => void, goBack?: () => void): TemplateResult {
  const card = (name: RaceName) => {
    const [title, summary] = words.examples[name];
    return html`<li>
      <button @click=${() => pick(name)}>
        <b>${title}</b>${FIXES.includes(name) ? html`<span class="chip good">${words.fix}</span>` : nothing}
        <span class="note">${summary}</span>
      </button>
    </li>`;
  };
  return html`<div class="gallery">
    <h3>${words.title}</h3>
    <p class="soft">${words.intro}</p>
    <ul>
      ${(Object.keys(RACES) as RaceName[]).map(card)}
    </ul>
    ${goBack ? html`<button class="back" @click=${goBack}>${words.backToOwn}</button>` : nothing}
  </div>`;
}

export const galleryStyles = css`
  .gallery {
    display: grid;
    align-content: center;
    justify-items: center;
    gap: var(--s2);
    min-height: 100%;
    padding: var(--s4);
    text-align: center;
  }
  .gallery h3 {
    font-size: 18px;
  }
  .gallery p {
    max-width: 46em;
  }
  .gallery ul {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(210px, 100%), 1fr));
    gap: var(--s2);
    width: min(100%, 980px);
    margin-block: var(--s2);
  }
  .gallery li button {
    display: flex;
    flex-wrap: wrap;
    place-content: start space-between;
    align-items: baseline;
    gap: 2px var(--s2);
    width: 100%;
    height: 100%;
    padding: var(--s3);
    text-align: start;
  }
  .gallery li button:hover {
    background: var(--page);
  }
  .gallery .note {
    flex-basis: 100%;
  }
`;
