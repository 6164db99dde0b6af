// How an embed stands apart from its host's styles, and what its layouts have in common.

import { css } from 'lit';
import { shapes, tokens } from '../views/parts/theme';

export const embedded = [
  css`
    /* Inherited properties cross into a shadow root: a slide's centred text, a theme's letter spacing. */
    :host {
      all: initial;
      display: block;
      height: 100%;
      direction: ltr;
      visibility: inherit;
      pointer-events: inherit;
    }
  `,
  tokens,
  shapes,
  css`
    .frame {
      border: 1px solid var(--line);
      border-radius: 10px;
      background: var(--page);
    }
    .verdict {
      margin: var(--s2);
      overflow-wrap: anywhere;
    }
  `,
];
