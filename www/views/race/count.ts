// The answer of a search: in a sentence, and as a square for each schedule.

import { css, html, nothing, type TemplateResult } from 'lit';
import type { RaceFault, RaceTally } from '../../engine/load';
import type { Intent } from '../../session/intent';
import type { Findings } from '../../session/jobs/race-search';
import type { Catalogue, RaceWords } from '../../text/english';
import { faultKinds } from './servers';

/** More schedules than this are drawn as a bar. */
const MOST_SQUARES = 300;
const MOST_LARGE_SQUARES = 100;

export function count(
  { race: words, error }: Catalogue,
  findings: Findings,
  raise: (intent: Intent) => void,
): TemplateResult {
  const { phase, tally, progress, fault } = findings;
  const [tone, headline, detail] = verdict(words, findings);
  const toggle = () => raise({ type: phase === 'searching' ? 'stopSearch' : 'resumeSearch' });
  return html`<div class="count ${tone}">
    <p role="status">
      <b>${headline}</b> <span class=${fault ? 'message' : 'soft'}>${fault ? error(detail) : detail}</span>
    </p>
    ${
      phase === 'over'
        ? nothing
        : html`<div class="progress">
            <progress value=${progress} aria-label=${words.searching}></progress>
            <span class="note">${words.tried(tally.schedules)}</span>
            <button @click=${toggle}>${phase === 'searching' ? words.cancel : words.goOn}</button>
          </div>`
    }
    ${fault || tally.isUncounted ? nothing : shares(words, tally)}
  </div>`;
}

/** Only a complete search may say "N of M", or look like good news. */
function verdict(
  words: RaceWords,
  { race, phase, tally, fault }: Findings,
): [tone: string, headline: string, detail: string] {
  const { schedules, broken, hung, isComplete, isUncounted } = tally;
  if (fault) return ['bad', placeOf(words, fault), fault.message];
  const bound = race.servers ? words.servers.bound(race.servers.faults, faultKinds(race.servers)) : '';
  const someGoWrong = broken + hung > 0 && (broken > 0 ? words.someBroken : words.someHung);
  if (phase === 'searching') return someGoWrong ? ['bad', someGoWrong, words.searching] : ['', words.searching, ''];
  if (!isComplete) return ['', words[phase === 'stopped' ? 'stopped' : 'cutShort'](schedules), words.noProof];
  if (isUncounted) {
    return someGoWrong
      ? ['bad', someGoWrong, words.uncounted]
      : ['good', words.noneBroken, words.uncountedProof + bound];
  }
  if (broken > 0) return ['bad', words.broken(broken, schedules), ''];
  if (hung > 0) return ['bad', words.hung(hung, schedules), ''];
  return ['good', words.broken(0, schedules), words.proof + bound];
}

function placeOf(words: RaceWords, { part, line }: RaceFault): string {
  return words.faultIn(part.type === 'program' ? words.programOf(part.client) : words.parts[part.type], line);
}

function shares(words: RaceWords, { schedules, broken, hung, unfinished }: RaceTally): TemplateResult {
  const counts = { broken, hung, unfinished, holds: schedules - broken - hung - unfinished };
  const kinds = (Object.entries(counts) as [keyof typeof counts, number][]).filter(([, count]) => count > 0);
  const size = schedules > MOST_SQUARES ? 'band' : schedules > MOST_LARGE_SQUARES ? 'small' : '';
  const marks = kinds.map(([kind, count]) =>
    size === 'band'
      ? html`<i class=${kind} .style=${`flex-grow: ${(MOST_SQUARES * count) / schedules}`}></i>`
      : Array.from({ length: count }, () => html`<i class=${kind}></i>`),
  );
  return html`<div class="squares ${size}" aria-hidden="true">${marks}</div>
    <ul class="legend note">
      ${kinds.map(([kind, count]) => html`<li><i class=${kind}></i>${words.legend[kind](count)}</li>`)}
    </ul>`;
}

export const countStyles = css`
  .count {
    display: grid;
    gap: var(--s2);
  }
  .count b {
    display: block;
    color: var(--tone, var(--ink));
    font-size: 22px;
    line-height: 1.3;
  }
  .message {
    font: 13px/1.55 var(--mono);
    overflow-wrap: anywhere;
  }
  .progress,
  .legend,
  .legend li {
    display: flex;
    align-items: center;
    gap: 0 var(--s2);
  }
  progress {
    flex: 1;
    min-width: 0;
    accent-color: var(--ink);
  }
  .progress .note {
    font-variant-numeric: tabular-nums;
  }
  .legend {
    flex-wrap: wrap;
    column-gap: var(--s4);
  }
  .squares {
    display: flex;
    flex-wrap: wrap;
    gap: 3px;
  }
  .count i {
    width: 11px;
    height: 11px;
    border: 1.5px solid var(--mark);
    border-radius: 3px;
  }
  .squares.small i {
    width: 7px;
    height: 7px;
    border-radius: 2px;
  }
  .squares.band i {
    width: 4px;
  }
  i.broken {
    --mark: var(--brand);
    background: var(--mark);
  }
  i.hung {
    --mark: var(--colour-2);
    background: repeating-linear-gradient(135deg, var(--mark) 0 2px, transparent 0 4px);
  }
  .count i.unfinished {
    --mark: var(--soft);
    border-style: dotted;
  }
  i.holds {
    --mark: var(--good);
    background: color-mix(in srgb, var(--mark) 18%, transparent);
  }
`;
