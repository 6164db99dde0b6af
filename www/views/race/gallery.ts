// What the Races view shows first: what it is for, the examples to pick from, and the user's own races.

import { css, html, nothing, type TemplateResult } from 'lit';
import type { Race } from '../../engine/load';
import { lua } from '../parts/lua';
import { iconButton } from '../parts/marks';
import type { RaceWords } from '../../text/english';
import { FIXES, IN_REDIS, type RaceName, WITH_DATABASE, WITH_SERVERS } from './examples';

interface Choices {
  pick(name: RaceName): void;
  add(): void;
  open(own: Race): void;
  delete(own: Race): void;
}

export function gallery(words: RaceWords, ownRaces: readonly Race[], choose: Choices): TemplateResult {
  const card = (name: RaceName) => {
    const [title, summary] = words.examples[name];
    return html`<li>
      <button @click=${() => choose.pick(name)}>
        <b>${title}</b>${FIXES.includes(name) ? html`<span class="chip good">${words.fix}</span>` : nothing}
        <span class="note">${summary}</span>
      </button>
    </li>`;
  };
  const ownCard = (race: Race) => {
    const title = race.claim || words.own;
    return html`<li>
      <button @click=${() => choose.open(race)}>
        <b class="clipped">${title}</b
        ><code class="note clipped">${lua(race.programs[0]?.source.slice(0, 80) ?? '')}</code>
      </button>
      ${iconButton('cross', words.delete(title), () => choose.delete(race))}
    </li>`;
  };
  return html`<div class="gallery">
    <h3>${words.title}</h3>
    <p class="soft">${words.intro}</p>
    <ul>
      ${(Object.keys(IN_REDIS) as RaceName[]).map(card)}
    </ul>
    <h3>${words.withDatabase}</h3>
    <ul>
      ${(Object.keys(WITH_DATABASE) as RaceName[]).map(card)}
    </ul>
    <details>
      <summary>${words.withServers}</summary>
      <ul>
        ${(Object.keys(WITH_SERVERS) as RaceName[]).map(card)}
      </ul>
    </details>
    <button class="add" @click=${() => choose.add()}>${words.add}</button>
    ${
      ownRaces.length > 0
        ? html`<h3>${words.ownRaces}</h3>
            <ul class="own">
              ${ownRaces.toReversed().map(ownCard)}
            </ul>`
        : nothing
    }
  </div>`;
}

export const galleryStyles = css`
  .gallery {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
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
  .gallery details {
    width: min(100%, 980px);
  }
  .gallery summary {
    font-size: 18px;
    font-weight: 700;
    cursor: pointer;
  }
  .gallery p {
    max-width: 46em;
  }
  .gallery ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(210px, 100%), 1fr));
    gap: var(--s2);
    width: min(100%, 980px);
    margin-block: var(--s2);
  }
  .gallery li button:not(.icon) {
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
  .gallery .own {
    grid-template-columns: repeat(auto-fit, min(320px, 100%));
    justify-content: center;
  }
  .own li {
    position: relative;
  }
  .own b {
    margin-inline-end: var(--s5);
  }
  .own button.icon {
    position: absolute;
    inset: var(--s2) var(--s2) auto auto;
  }
  @container race (width >= 600px) {
    .gallery .add {
      position: absolute;
      inset: var(--s3) var(--s4) auto auto;
    }
  }
  .gallery .note {
    flex-basis: 100%;
  }
`;
