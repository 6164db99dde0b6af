// Which of several servers a view shows: the one that the action is on, or the user's choice until the next line.

import { css, html, nothing, type ReactiveControllerHost } from 'lit';
import type { Frame } from '../../session/frame';
import type { Port } from '../../session/recap/servers';
import type { ServerWords } from '../../text/servers/english';
import { roleOf } from './card';

export class ServerChoice {
  readonly #stage: ReactiveControllerHost;
  #port: Port | undefined;
  #action: object | undefined;

  constructor(stage: ReactiveControllerHost) {
    this.#stage = stage;
  }

  /** A pin holds the server as well as the view. */
  follow({ action, network, port }: Frame, isPinned: boolean): void {
    const isThere = network?.servers.some((server) => server.port === this.#port);
    if (!isThere || (action !== this.#action && !isPinned)) this.#port = port;
    this.#action = action;
  }

  frameOf(frame: Frame): Frame {
    return this.#port === undefined || this.#port === frame.port ? frame : { ...frame, ...frame.serverAt(this.#port) };
  }

  render(words: ServerWords, { network, port: shown }: Frame): unknown {
    if (!network) return nothing;
    const choose = (port: Port) => {
      this.#port = port;
      this.#stage.requestUpdate();
    };
    return html`<div class="server-choice" role="group" aria-label=${words.shown}>
      ${network.servers.map(
        (server) =>
          html`<button class="quiet" aria-pressed=${server.port === shown} @click=${() => choose(server.port)}>
            <b>${server.port}</b> ${words.roles[roleOf(server, network)]}
          </button>`,
      )}
    </div>`;
  }
}

export const serverChoiceStyles = css`
  .server-choice {
    display: flex;
    flex-wrap: wrap;
    grid-area: servers;
    gap: 2px;
    padding: var(--s1) var(--s2);
    border-bottom: 1px solid var(--line);
  }
  .server-choice button.quiet {
    padding: 2px var(--s2);
    color: var(--soft);
    font-size: 13px;
  }
  .server-choice b {
    font-family: var(--mono);
  }
  .server-choice button.quiet[aria-pressed='true'] {
    background: var(--ink);
    color: var(--card);
  }
`;
