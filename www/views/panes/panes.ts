// The full page's three panes, and the splitters between them.
// In a wide window the guide stands beside the stage and the terminals. In a narrow one it scrolls with the stage,
// and the terminals stay at the bottom.

import { css, html, type TemplateResult } from 'lit';
import type { Frame } from '../../session/frame';
import type { Catalogue } from '../../text/english';
import { ArrangeEvent, type Arrangement } from './arrangement';
import './splitter';

export interface Panes {
  /** One element: a `<resplay-guide>`, or any with the class `lesson`. */
  guide: TemplateResult;
  stage: TemplateResult;
  terminals: TemplateResult;
}

/** The least size of a pane, and how much it must leave to its neighbour. */
const GUIDE = { least: 220, kept: 640 };
const TERMINALS = { least: 76, kept: 180 };

export function renderPanes(text: Catalogue, frame: Frame, panes: Panes, arrangement: Arrangement): TemplateResult {
  const { guideWidth, terminalsHeight, isGuideFolded, filling } = arrangement;
  const isQuiet = frame.terminals.every(({ entries }) => entries.length === 0);
  const size = (name: string, pixels: number | undefined, { least, kept }: typeof GUIDE) =>
    pixels ? `--${name}: clamp(${least}px, ${pixels}px, 100% - ${kept}px);` : '';
  const resize = (name: keyof Arrangement) => (event: CustomEvent<number | null>) =>
    event.target?.dispatchEvent(new ArrangeEvent({ [name]: event.detail ?? undefined }));
  return html`<main
    class="panes ${isGuideFolded || filling ? 'folded' : ''} ${filling ? `only-${filling}` : ''} ${isQuiet ? 'quiet' : ''}"
    .style=${size('guide', guideWidth, GUIDE) + size('terminals', terminalsHeight, TERMINALS)}
  >
    <div class="upper">
      ${panes.guide}
      <resplay-splitter
        upright
        .text=${text}
        .label=${text.panes.guideWidth}
        .least=${GUIDE.least}
        .kept=${GUIDE.kept}
        @resize=${resize('guideWidth')}
      ></resplay-splitter>
      ${panes.stage}
    </div>
    <resplay-splitter
      .text=${text}
      .label=${text.panes.terminalsHeight}
      .least=${TERMINALS.least}
      .kept=${TERMINALS.kept}
      @resize=${resize('terminalsHeight')}
    ></resplay-splitter>
    ${panes.terminals}
  </main>`;
}

export const paneStyles = css`
  .panes {
    --guide: clamp(260px, 24%, 360px);
    /* The stage is served first, and the terminals get their usual height if that much is left. */
    --stage: 340px;
    --usual: clamp(200px, 34vh / var(--zoom), 420px);
    --least: 112px;
    --terminals: clamp(var(--least), 100% - var(--stage), var(--usual));
    display: grid;
    grid-template:
      'guide upright stage' minmax(0, 1fr)
      'guide upright level' var(--s3)
      'guide upright terminals' max(var(--terminals), var(--keys, 0px))
      / var(--guide) var(--s3) minmax(0, 1fr);
    padding: var(--s2) var(--s4) var(--s2) 0;
  }
  .panes.quiet {
    --least: ${TERMINALS.least}px;
    --usual: 112px;
  }
  /* A prompt that is touched needs room for its keys, whatever size was set. */
  @media (pointer: coarse) {
    .panes {
      --keys: 112px;
    }
  }
  @container lab (width >= 1000px) {
    /* Sixteen lines of code, with the bars above and below them. */
    .panes:has(resplay-stage[view='scripts']) {
      --stage: 500px;
    }
    .panes:has(resplay-stage[crowded]) {
      --stage: 540px;
    }
    .panes:has(resplay-stage[tall]) {
      --stage: 100%;
    }
  }
  .upper {
    display: contents;
  }
  .lesson {
    --steps-height: none;
    display: flex;
    flex-direction: column;
    gap: var(--s3);
  }
  resplay-guide,
  .lesson {
    grid-area: guide;
    margin-block: calc(-1 * var(--s2));
    padding: var(--s4) var(--s1) var(--s4) var(--s4);
    overflow-y: auto;
    scrollbar-width: thin;
  }
  resplay-splitter {
    grid-area: level;
  }
  resplay-splitter[upright] {
    grid-area: upright;
  }
  .panes resplay-stage {
    grid-area: stage;
  }
  .panes > resplay-terminals {
    grid-area: terminals;
  }
  .panes.folded {
    grid-template-columns: 0 var(--s4) minmax(0, 1fr);
  }
  .folded :is(resplay-guide, .lesson, [upright]),
  .only-stage > :is(resplay-splitter, resplay-terminals),
  .only-terminals > :is(resplay-splitter, .upper) {
    display: none;
  }
  .panes.only-stage {
    grid-template-rows: minmax(0, 1fr) 0 0;
  }
  .panes.only-terminals {
    grid-template-rows: 0 0 minmax(0, 1fr);
  }
  @container lab (width < 1000px) {
    .panes {
      --stage: 0px;
      --usual: clamp(150px, 20vh / var(--zoom), 280px);
    }
    .page .panes {
      grid-template-areas: 'stage' 'level' 'terminals';
      grid-template-columns: minmax(0, 1fr);
      padding: 0 0 6px;
    }
    /* The debugger and its code need the screen, and use no terminal. */
    .page:not(.typing) .panes:has(resplay-stage[debugging]) {
      --terminals: ${TERMINALS.least}px;
      --keys: 0px;
    }
    .upper {
      position: relative;
      display: flex;
      flex-direction: column;
      gap: var(--s2);
      padding: var(--s2);
      overflow: hidden auto;
    }
    /* What follows the steps goes below the stage, where it cannot push the picture away. */
    .lesson {
      display: contents;
    }
    [name='outro'] {
      display: block;
      order: 1;
    }
    resplay-splitter {
      border-top: 1px solid var(--line);
    }
    resplay-splitter[upright] {
      display: none;
    }
    .panes resplay-stage {
      display: grid;
      flex: 1 0 auto;
    }
    .panes > resplay-terminals {
      margin-inline: var(--s2);
    }
    .only-terminals > resplay-terminals {
      margin-top: var(--s2);
    }
  }
  @container lab (760px <= width < 1000px) {
    .panes resplay-stage {
      min-height: 400px;
    }
    .panes resplay-stage:is([view='scripts'], [tall]) {
      min-height: 500px;
    }
  }
`;
