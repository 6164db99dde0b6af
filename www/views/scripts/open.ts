// The two buttons that take a script, from a terminal or the cache, into the editor and into the debugger.

import { html, nothing, type TemplateResult } from 'lit';
import type { ScriptOrigin, TerminalId } from '../../engine/load';
import type { Intent } from '../../session/intent';
import type { Catalogue } from '../../text/english';
import { iconButton } from '../parts/marks';

export function openingButtons(
  { editor: words }: Catalogue,
  origin: ScriptOrigin,
  debugAs: TerminalId | undefined,
  raise: (intent: Extract<Intent, { type: 'openScript' }>) => void,
): TemplateResult {
  // A terminal would take the click for a wish to type there.
  return html`<span class="openers" @click=${(event: Event) => event.stopPropagation()}
    >${iconButton('code', words.open, () => raise({ type: 'openScript', origin }))}${
      debugAs === undefined
        ? nothing
        : iconButton('bug', words.debug, () => raise({ type: 'openScript', origin, debugAs }))
    }</span
  >`;
}
