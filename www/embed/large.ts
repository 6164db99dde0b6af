// An embed in the full page's layout. Its player has the session, and nothing is saved.

import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { Frame } from '../session/frame';
import type { Intent } from '../session/intent';
import type { Catalogue } from '../text/english';
import { type Contents, PageLayout } from '../views/page-layout';
import { given } from '../views/parts/view';
import type { Player } from './player';
import './steps';
import { viewsOf } from './views';

@customElement('resplay-large-embed')
export class LargeEmbed extends PageLayout {
  @given player!: Player;
  @given frame!: Frame;
  @given views: string | undefined;

  protected carryOut(intent: Intent): void {
    this.player.carryOut(intent);
  }

  protected dismissProblem(): void {
    this.player.room.report(undefined);
  }

  protected contents(text: Catalogue): Contents {
    const { player, frame } = this;
    const { topics } = viewsOf(this.views);
    const main = html`<div class="lesson">
        <slot name="intro"></slot>
        ${player.hasSteps ? html`<resplay-steps .text=${text} .frame=${frame} .player=${player}></resplay-steps>` : nothing}
        ${player.fault ? html`<p role="alert" class="verdict bad">${player.fault}</p>` : nothing}
        <slot name="outro"></slot>
      </div>
      <div class="work">
        <resplay-stage .text=${text} .frame=${frame} .topics=${topics?.length ? topics : undefined}></resplay-stage>
        <resplay-terminals
          .text=${text}
          .seats=${frame.seats}
          .assistant=${player.room.assistant}
          .isFixed=${true}
          .front=${player.lastClient}
        ></resplay-terminals>
      </div>`;
    return { frame, problem: player.room.problem, main };
  }
}
