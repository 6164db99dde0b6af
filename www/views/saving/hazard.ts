// Says which step keeps the shell script from being written, or from running without `--flush`, and why.

import { html, type TemplateResult } from 'lit';
import type { Hazard } from '../../engine/load';
import type { Catalogue } from '../../text/english';

export function renderHazard({ realRedis: words }: Catalogue, hazard: Hazard): TemplateResult {
  const outcome = hazard.isSentWithFlush ? 'needsFlush' : 'refused';
  return html`<div class="verdict ${hazard.isSentWithFlush ? '' : 'bad'}" role="alert">
    <b>${words[outcome](hazard.step)}</b>
    <p class="clipped"><code>${hazard.typed}</code></p>
    <p>${words.dangers[hazard.danger](hazard.command)}</p>
    <p class="note">${words[`${outcome}Advice`]}</p>
  </div>`;
}
