// A reply as it stands beside its command, in a queue or a script's trace.

import { css, html, type TemplateResult } from 'lit';
import type { ShortReply } from '../../engine/load';

export const shortReply = ({ text, isError }: ShortReply): TemplateResult =>
  html`<code class="reply ${isError ? 'bad' : ''}">${isError ? '✗' : '→'} ${text}</code>`;

export const replyStyles = css`
  code.reply {
    color: var(--soft);
    font-size: 13px;
  }
  code.reply.bad {
    color: var(--brand);
  }
`;
