// The shape of a view's column that has tabs of its own.

import { css } from 'lit';

export const sideStyles = css`
  .side {
    display: grid;
    grid-template: 38px minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
  }
  .side > [role='tablist'] {
    padding: 0 var(--s2);
    box-shadow: inset 0 -1px var(--line);
  }
  .side [role='tab'] {
    --who: var(--ink);
    padding-block: 0;
    font-size: 14px;
  }
  @container lab (width < 1150px) {
    .side [role='tab'] {
      padding-inline: var(--s2);
    }
  }
  .side > [role='tabpanel'] {
    position: relative;
    overflow: hidden auto;
    outline-offset: -2px;
    scrollbar-width: thin;
  }
`;
