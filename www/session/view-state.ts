// All that the page remembers of a lab's outputs: who is who, what each terminal shows, and what lately happened.
// Each checkpoint of the lab holds a copy, so nothing inside may have `#private` fields, closures or wall-clock times.

import type { EngineEvent, LabOutput, TerminalId } from '../engine/load';
import { Causes } from './recap/causes';
import { Recap, type ViewId } from './recap/recap';
import { FIRST_PORT, type Port, type ServerStep, ServersRecap } from './recap/servers';
import { ClientLabels } from './client-labels';
import { Scrollback } from './scrollback';

export class ViewState {
  readonly clientLabels: ClientLabels;
  readonly servers = new ServersRecap();
  readonly scrollbacks = new Map<TerminalId, Scrollback>();
  /** The server that the action is on. A new object for each line, so that the stage follows only once. */
  action: { port: Port; terminal?: TerminalId } = { port: FIRST_PORT };
  private readonly byServer = new Map<Port, { recap: Recap; causes: Causes }>();
  private readonly terminalPorts = new Map<TerminalId, Port>();

  constructor(clientLabels = new ClientLabels()) {
    this.clientLabels = clientLabels;
  }

  /** That of the server that the action is on. Only its spotlight turns the stage. */
  get recap(): Recap {
    return this.on(this.action.port).recap;
  }

  on(port: Port): { recap: Recap; causes: Causes } {
    const known = this.byServer.get(port) ?? { recap: new Recap(), causes: new Causes(this.clientLabels) };
    this.byServer.set(port, known);
    return known;
  }

  clearStage(view: ViewId | undefined): void {
    this.servers.news = undefined;
    for (const { recap } of this.byServer.values()) recap.headline = recap.spotlight = undefined;
    if (view) this.recap.turnTo(view);
  }

  take(output: Exclude<LabOutput, { type: 'checkpoint' }>): void {
    if (output.type === 'event') return this.takeEvent(output.server, Object.freeze(output.event));
    if (output.type === 'network') return this.takeStep(output.change);
    if (output.type === 'stopped') return this.takeStop({ type: 'stop', port: output.server, how: output.how });
    if (output.type === 'callsLeftOut') return this.recap.scripts.skipCalls(output.count);
    if (output.type === 'newCause') return this.beginStep();
    if (output.type === 'raceSet') return this.recap.turnTo('race');
    if (!('terminal' in output)) return;
    const { terminal } = output;
    const scrollback = this.scrollbacks.get(terminal);
    const port = this.terminalPorts.get(terminal) ?? this.action.port;
    switch (output.type) {
      case 'input':
      case 'repeated':
        if (output.type === 'input') this.follow(port, terminal);
        this.servers.isStepsTurn &&= output.type === 'repeated';
        this.beginStep(output.type === 'repeated');
        this.on(port).causes.beginLine(terminal, output.text);
        if (output.type === 'input') scrollback?.remember(output.text);
        return scrollback?.addText('input', output.text, this.servers.areSeveral ? port : undefined);
      case 'reply': {
        scrollback?.addText(output.isError ? 'error' : output.isPush ? 'push' : 'reply', output.text);
        const cause = !output.isPush && this.on(port).causes.explain(terminal, output.isError);
        if (!cause) return;
        const mayHaveReplicas = cause.type === 'noReplicas' && this.servers.areSeveral;
        return scrollback?.addCause(mayHaveReplicas ? { type: 'tooFewAcknowledged' } : cause);
      }
      case 'notice':
        return scrollback?.addNotice(output.notice);
      case 'clear':
        return scrollback?.clear();
      case 'named':
        if (!scrollback) this.scrollbacks.set(terminal, new Scrollback());
        return this.clientLabels.name(terminal, output.name);
      case 'removed':
        this.scrollbacks.delete(terminal);
        this.terminalPorts.delete(terminal);
        return this.clientLabels.leave(terminal);
      case 'connection':
        this.terminalPorts.set(terminal, output.server);
        if (output.server !== port && terminal === this.action.terminal) this.move(output.server, terminal);
        if (output.client != null) this.clientLabels.connect(terminal, output.client);
    }
  }

  private beginStep(isRepeated = false): void {
    for (const { recap } of this.byServer.values()) recap.beginStep(isRepeated);
  }

  private follow(port: Port, terminal?: TerminalId): void {
    const { spotlight } = this.recap;
    if (!this.servers.ports.has(port)) return;
    // Its headline may be from long before, and would be taken for the outcome of this line.
    if (port !== this.action.port) this.on(port).recap.headline = undefined;
    this.action = { port, terminal };
    this.recap.spotlight = spotlight;
  }

  /** That its old connection closed is no news. */
  private move(port: Port, terminal: TerminalId): void {
    if (this.recap.headline?.type === 'disconnected') this.recap.headline = undefined;
    this.follow(port, terminal);
    this.servers.news = { port, moved: terminal };
  }

  /** A lone server starts again at once, and tells of that itself. */
  private takeStop(step: ServerStep): void {
    if (this.servers.areSeveral) this.takeStep(step);
  }

  private takeStep(step: ServerStep): void {
    this.servers.takeStep(step);
    if (step.type === 'removeServer') {
      if (step.port === this.action.port) this.follow(Math.min(...this.servers.ports));
      this.byServer.delete(step.port);
    }
    this.beginStep();
    this.recap.turnTo('servers');
  }

  private takeEvent(port: Port, event: EngineEvent): void {
    const { servers, clientLabels } = this;
    const { recap, causes } = this.on(port);
    const [before, primary] = [recap.spotlight, servers.primaries.get(port)];
    if (primary && 'by' in event && event.by != null) clientLabels.meetPrimary(event.by, primary);
    causes.take(event);
    recap.take(event);
    servers.take(port, event, port === this.action.port && recap.headline === event);
    if (!servers.areSeveral) return;
    if (servers.isStepsTurn) recap.spotlight = before;
    else if (event.type === 'replication' && ['follows', 'promoted'].includes(event.change.type))
      this.recap.turnTo('servers');
    else if (recap.spotlight !== before) recap.spotlight = amongServers(recap.spotlight, before, event);
  }
}

/** Where there are several servers, what matters about a write is where it has got to. */
function amongServers(wish: Recap['spotlight'], before: Recap['spotlight'], { type }: EngineEvent): Recap['spotlight'] {
  if (wish?.view === 'keys') return { ...wish, view: 'servers', orElse: 'keys' };
  const isPlainScript = type === 'scriptStarted' || type === 'scriptEnded';
  return wish && isPlainScript && before?.view === 'servers' ? { ...wish, view: 'servers', orElse: 'scripts' } : wish;
}
