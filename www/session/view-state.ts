// All that the page remembers of a lab's outputs: who is who, what each terminal shows, and what lately happened.
// Each checkpoint of the lab holds a copy, so nothing inside may have `#private` fields, closures or wall-clock times.

import type { LabOutput, TerminalId } from '../engine/load';
import { Causes } from './recap/causes';
import { Recap } from './recap/recap';
import { ClientLabels } from './client-labels';
import { Scrollback } from './scrollback';

export class ViewState {
  readonly clientLabels: ClientLabels;
  readonly recap = new Recap();
  readonly scrollbacks = new Map<TerminalId, Scrollback>();
  private readonly causes: Causes;

  constructor(clientLabels = new ClientLabels()) {
    this.clientLabels = clientLabels;
    this.causes = new Causes(clientLabels);
  }

  take(output: Exclude<LabOutput, { type: 'checkpoint' }>): void {
    if (output.type === 'event') {
      this.causes.take(output.event);
      return this.recap.take(Object.freeze(output.event));
    }
    if (output.type === 'callsLeftOut') return this.recap.scripts.skipCalls(output.count);
    if (output.type === 'newCause') return this.recap.beginStep();
    if (output.type === 'raceSet') return this.recap.turnTo('race');
    if (!('terminal' in output)) return;
    const scrollback = this.scrollbacks.get(output.terminal);
    switch (output.type) {
      case 'input':
      case 'repeated':
        this.recap.beginStep(output.type === 'repeated');
        this.causes.beginLine(output.terminal, output.text);
        if (output.type === 'input') scrollback?.remember(output.text);
        return scrollback?.addText('input', output.text);
      case 'reply': {
        scrollback?.addText(output.isError ? 'error' : output.isPush ? 'push' : 'reply', output.text);
        const cause = !output.isPush && this.causes.explain(output.terminal, output.isError);
        return cause ? scrollback?.addCause(cause) : undefined;
      }
      case 'notice':
        return scrollback?.addNotice(output.notice);
      case 'clear':
        return scrollback?.clear();
      case 'named':
        if (!scrollback) this.scrollbacks.set(output.terminal, new Scrollback());
        return this.clientLabels.name(output.terminal, output.name);
      case 'removed':
        this.scrollbacks.delete(output.terminal);
        return this.clientLabels.leave(output.terminal);
      case 'connection':
        if (output.client != null) this.clientLabels.connect(output.terminal, output.client);
    }
  }
}
