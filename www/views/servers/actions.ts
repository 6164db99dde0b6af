// The dialog of all that can be done to one server, each with what it means.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { ServerSummary } from '../../engine/load';
import { type Frame, typedIn } from '../../session/frame';
import type { Intent } from '../../session/intent';
import type { Port, ServerStep } from '../../session/recap/servers';
import type { ServerWords } from '../../text/servers/english';
import { Dialog, dialogStyles } from '../parts/dialog';
import { nameOf } from '../parts/marks';
import { shapes } from '../parts/theme';
import { given } from '../parts/view';
import { freeTerminal } from '../stage/choice';
import { addition, intentOf } from './steps';

type Action = [name: keyof ServerWords['actions'], step: ServerStep | undefined];

/** The one that a server's card has a button for. */
export function mainAction({ port, isDown, replication }: ServerSummary): [Action[0], ServerStep] {
  if (isDown) return ['start', { type: 'start', port }];
  return replication.primary ? ['promote', { type: 'promote', port }] : ['kill', { type: 'stop', port, how: 'kill' }];
}

@customElement('resplay-server-actions')
export class ServerActions extends Dialog {
  @given frame!: Frame;
  @state() private port: Port | undefined;

  async show(port: Port): Promise<void> {
    this.port = port;
    await this.updateComplete;
    this.showDialog();
  }

  #button(label: unknown, intent: Intent): TemplateResult {
    const press = () => {
      this.dialog.close();
      this.raise(intent);
    };
    return html`<button @click=${press}>${label}</button>`;
  }

  override render(): TemplateResult | typeof nothing {
    const server = this.frame.network?.servers.find(({ port }) => port === this.port);
    if (!server) return nothing;
    return this.renderDialog(
      this.text.servers.server(server.port),
      html`<ul>
        ${this.#renderActions(server)} ${server.isDown ? nothing : this.#renderConnections(server)}
      </ul>`,
      () => this.dialog.open || (this.port = undefined),
    );
  }

  #renderActions(server: ServerSummary): unknown {
    const { port, isDown, replication } = server;
    const whileUp: Action[] = [
      ['addReplica', addition(this.frame.network, port, port)],
      ...(['shutdown', 'kill', 'powerCut'] as const).map((how): Action => [how, { type: 'stop', port, how }]),
    ];
    const actions: Action[] = [
      ...(isDown || replication.primary ? [mainAction(server)] : []),
      ...(isDown ? [] : whileUp),
      ['remove', { type: 'removeServer', port }],
    ];
    return actions.map(([name, step]) => {
      const [label, about] = this.text.servers.actions[name];
      return step && html`<li><span class="what note">${about}</span>${this.#button(label, intentOf(step))}</li>`;
    });
  }

  /** These are typed for the user, since they are what a user of real Redis would type. */
  #renderConnections({ port, replication }: ServerSummary): unknown {
    const words = this.text.servers;
    const terminals = typedIn(this.frame.terminals);
    const connect = `connect 127.0.0.1 ${port}`;
    const typist =
      freeTerminal(
        terminals.filter((it) => it.port === port),
        undefined,
      ) ?? freeTerminal(terminals, undefined);
    const others = (this.frame.network?.servers ?? []).filter(
      (it) => ![port, replication.primary?.port].includes(it.port),
    );
    const follow =
      typist &&
      others.map((primary) => {
        const text = `${typist.port === port ? '' : `${connect}\n`}REPLICAOF 127.0.0.1 ${primary.port}`;
        return this.#button(primary.port, { type: 'submit', terminal: typist.id, text });
      });
    const move = terminals
      .filter((terminal) => terminal.port !== port)
      .map(({ id, label }) => this.#button(nameOf(label), { type: 'submit', terminal: id, text: connect }));
    const row = (label: string, buttons: TemplateResult[] = []) =>
      buttons.length > 0 ? html`<li><span class="what note">${label}</span>${buttons}</li>` : nothing;
    return [row(words.follow, follow), row(words.moveHere, move)];
  }

  static override styles = [
    shapes,
    dialogStyles,
    css`
      .what {
        font-size: 14px;
      }
    `,
  ];
}
