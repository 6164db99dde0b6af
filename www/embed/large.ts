// An embed in the full page's layout. Its player has the session, and nothing is saved.

import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { Frame } from '../session/frame';
import type { Intent } from '../session/intent';
import type { Catalogue } from '../text/english';
import { type Contents, PageLayout } from '../views/page-layout';
import { given } from '../views/parts/view';
import type { StepPlayer } from './step-player';
import { renderSteps } from './steps';
import { viewsOf } from './views';

@customElement('resplay-large-embed')
export class LargeEmbed extends PageLayout {
  @given player!: StepPlayer;
  @given frame!: Frame;
  @given views: string | undefined;
  protected readonly host = 'lesson';

  protected carryOut(intent: Intent): void {
    this.player.carryOut(intent);
  }

  protected dismissProblem(): void {
    this.player.shared.report(undefined);
  }

  protected contents(text: Catalogue): Contents {
    const { player, frame } = this;
    const { viewIds } = viewsOf(this.views);
    const guide = html`<div class="lesson">
      <slot name="intro"></slot>
      ${player.hasSteps ? renderSteps(text, frame, player) : nothing}
      ${player.fault ? html`<p role="alert" class="verdict bad">${text.error(player.fault)}</p>` : nothing}
      <slot name="outro"></slot>
    </div>`;
    const stage = html`<resplay-stage
      .text=${text}
      .frame=${frame}
      .viewIds=${viewIds?.length ? viewIds : undefined}
      .arrangement=${this.arrangement}
    ></resplay-stage>`;
    const terminals = html`<resplay-terminals
      .text=${text}
      .terminals=${frame.terminals}
      .completer=${player.shared.completer}
      .isFixed=${true}
      .front=${player.lastClient}
      .arrangement=${this.arrangement}
    ></resplay-terminals>`;
    return { frame, problem: player.shared.problem, panes: { guide, stage, terminals } };
  }
}
