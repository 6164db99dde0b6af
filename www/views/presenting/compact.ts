// The stage and a terminal, with less around their contents: large type leaves little room.

import { css } from 'lit';
import { customElement } from 'lit/decorators.js';
import { Stage } from '../stage/stage';
import { Terminal } from '../terminal/terminal';

@customElement('resplay-presented-stage')
export class PresentedStage extends Stage {
  static override styles = [
    ...Stage.styles,
    css`
      [role='tab'] {
        padding: var(--s1) var(--s2);
        font-size: 12px;
      }
      [role='status'] {
        padding: var(--s2) var(--s3);
        line-height: 1.35;
      }
    `,
  ];
}

@customElement('resplay-presented-terminal')
export class PresentedTerminal extends Terminal {
  static override styles = [
    ...Terminal.styles,
    css`
      .heading {
        height: 28px;
      }
      .heading button {
        display: none;
      }
      /* It can still take the focus. */
      :host([crowded]) section:not(:hover, :focus-within) .foot {
        height: 0;
        overflow: hidden;
        border: 0;
      }
    `,
  ];
}
