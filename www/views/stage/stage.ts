// The picture of what the server is doing. It turns to whichever view the action is in, unless the one that
// shows is pinned or in use.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { cache } from 'lit/directives/cache.js';
import '../disk/disk';
import '../keys/keys';
import '../race/race';
import type { Frame } from '../../session/frame';
import { type Recap, VIEW_IDS, type ViewId } from '../../session/recap/recap';
import { ArrangeEvent, type Arrangement } from '../panes/arrangement';
import { focusedField } from '../parts/focus';
import { iconToggle } from '../parts/marks';
import { bringIntoSight } from '../parts/sight';
import { tabs } from '../parts/tabs';
import { shapes } from '../parts/theme';
import { given } from '../parts/view';
import { caption } from './caption';
import './lines';
import { Panel } from './panel';
import '../pubsub/pubsub';
import { factsOf } from '../scripts/facts';
import '../scripts/scripts';
import type { Scripts } from '../scripts/scripts';
import { ServerChoice, serverChoiceStyles } from '../servers/choice';
import '../servers/servers';
import './transactions';

@customElement('resplay-stage')
export class Stage extends Panel {
  /** The tabs, if an embed's author chose them. */
  @given viewIds: ViewId[] | undefined;
  /** In an embed, the views leave out or shorten what stands beside their picture. */
  @property({ type: Boolean }) brief = false;
  /** Only the full page's layout has one. */
  @given arrangement: Arrangement | undefined;
  @state() private view: ViewId = 'pubsub';
  /** The view that the stage would have turned to. */
  @state() private missed: ViewId | undefined;
  @query('resplay-scripts:is(:focus-within, [debugging])') private filesInUse!: Element | null;
  @query('resplay-scripts') private scripts!: Scripts | null;
  @query('.start') private start!: Element;
  #followed: Recap['spotlight'];
  readonly #serverChoice = new ServerChoice(this);
  #offered = '';
  #mark: object | undefined;
  #hasNewMark = false;
  #hasShownEditor = false;
  #wasDiskUsed = false;

  /** Turns to the view that the user asked for. A pin goes with it. */
  show(view: ViewId): void {
    this.view = view;
    void this.updateComplete.then(() => this.bringIntoSight());
  }

  /** For a script that the user has opened. An embed gains the Scripts view if it had none. */
  async showEditor(): Promise<void> {
    await this.updateComplete;
    [this.view, this.#hasShownEditor] = ['scripts', true];
    await this.updateComplete;
    await this.scripts?.bringEditorIntoSight();
  }

  /** The tabs, and enough of the view to see what happens in it. */
  bringIntoSight(): void {
    bringIntoSight(this.start);
  }

  get #isHeld(): boolean {
    return Boolean(
      this.arrangement?.isPinned || this.filesInUse || (this.hasUpdated && focusedField(this.renderRoot as ShadowRoot)),
    );
  }

  /** What puts a mark on a line of the open file: the debugger, or the end of a run that failed there. */
  get #currentMark(): object | undefined {
    const { frame } = this;
    if (frame.debugging) return frame.debugging.request;
    const { run } = frame.recap.scripts;
    if (run?.end?.outcome.type !== 'failed' || !run.end.line) return undefined;
    const file = frame.files.find(({ name }) => name === frame.openFile);
    return file && factsOf(frame, file).sha === run.sha ? run.end : undefined;
  }

  override willUpdate(): void {
    const { arrangement, frame } = this;
    if (this.viewIds?.[0] && this.viewIds.join() !== this.#offered) this.view = this.viewIds[0];
    this.#offered = this.viewIds?.join() ?? '';

    const { spotlight } = frame.recap;
    const mark = this.#currentMark;
    this.#hasNewMark = mark !== undefined && mark !== this.#mark;
    if (!this.hasUpdated && arrangement?.view) this.view = arrangement.view;
    else if (this.#hasNewMark && frame.debugging) this.#turnTo('scripts', false);
    else if (this.#hasNewMark) this.#turnTo('scripts');
    else if (spotlight && spotlight !== this.#followed) this.#turnTo(this.#viewFor(spotlight));
    // Switching the log on has no event.
    else if (frame.server.usesDisk && !this.#wasDiskUsed && this.hasUpdated && !frame.network) this.#turnTo('disk');
    this.#wasDiskUsed = frame.server.usesDisk;
    this.#followed = spotlight;
    this.#mark = mark ?? this.#mark;

    if (this.view === 'servers' && !this.#hasServers) this.view = 'keys';
    this.#serverChoice.follow(frame, Boolean(arrangement?.isPinned));

    if (this.missed === this.view) this.missed = undefined;
    this.setAttribute('view', this.view);
    this.toggleAttribute('debugging', this.view === 'scripts' && frame.debugging !== undefined);
    this.toggleAttribute('crowded', this.view === 'servers' && (frame.network?.servers.length ?? 0) > 2);
    this.toggleAttribute('tall', this.view === 'race' && frame.race !== undefined);
  }

  /** A first visit has no such tab. */
  get #hasServers(): boolean {
    const { network, recap } = this.frame;
    return this.viewIds?.includes('servers') ?? (network !== undefined || recap.spotlight?.view === 'servers');
  }

  #viewFor({ view, orElse }: NonNullable<Recap['spotlight']>): ViewId {
    // The Disk view shows writes too.
    if (this.view === 'disk' && (orElse ?? view) === 'keys') return 'disk';
    return orElse && (orElse === this.view || !this.#hasServers) ? orElse : view;
  }

  #turnTo(view: ViewId, isHeld = this.#isHeld): void {
    if (this.viewIds && !this.viewIds.includes(view)) return;
    this.missed = view;
    if (!isHeld) this.view = view;
  }

  override updated(changed: PropertyValues): void {
    const from = changed.get('view') as ViewId | undefined;
    if (from) this.raise({ type: 'viewChanged', from, to: this.view });
    if (from && this.arrangement?.view) this.#arrange({});
    if (this.#hasNewMark) void this.scripts?.bringEditorIntoSight();
  }

  #arrange(change: Arrangement): void {
    const { isPinned, filling } = { ...this.arrangement, ...change };
    const view = isPinned || filling === 'stage' ? this.view : undefined;
    this.dispatchEvent(new ArrangeEvent({ ...change, view }));
  }

  override render(): TemplateResult {
    const words = this.text.stage;
    const offered = new Set(this.viewIds ?? VIEW_IDS);
    if (!this.#hasServers) offered.delete('servers');
    const isAboutOne = this.view !== 'servers' && this.view !== 'race';
    const frame = isAboutOne ? this.#serverChoice.frameOf(this.frame) : this.frame;
    if (!this.viewIds && !frame.server.usesDisk && this.view !== 'disk') offered.delete('disk');
    if (this.#hasShownEditor) offered.add('scripts');
    const all = [...offered].map((id) => ({
      id,
      label: words.topics[id],
      className: id === this.missed ? 'missed' : '',
    }));
    return html`<section
      class="card ${this.arrangement ? 'arranged' : ''} ${this.arrangement?.filling ? 'filling' : ''}"
      aria-label=${words.title}
    >
      <h2 class="unseen">${words.title}</h2>
      <div class="start"></div>
      ${tabs(words.views, all, this.view, (view) => (this.view = view))}
      ${this.arrangement ? this.#renderTools(this.arrangement) : nothing}
      ${isAboutOne ? this.#serverChoice.render(this.text.servers, frame) : nothing}
      <div role="tabpanel" class=${this.view} tabindex="0" aria-label=${words.topics[this.view]}>
        ${cache(this.#renderView(frame))}
      </div>
      <p role="status" ?hidden=${this.view === 'race'}>${caption(this.text, frame)}</p>
    </section>`;
  }

  #renderTools({ isPinned = false, filling }: Arrangement): TemplateResult {
    const words = this.text.panes;
    const fills = filling === 'stage';
    return html`<div class="tools">
      ${iconToggle('pin', words.pin, isPinned, () => this.#arrange({ isPinned: !isPinned }))}
      ${iconToggle('fill', words.fillView, fills, () => this.#arrange({ filling: fills ? undefined : 'stage' }))}
    </div>`;
  }

  #renderView(frame: Frame): TemplateResult {
    const { text } = this;
    switch (this.view) {
      case 'servers':
        return html`<resplay-servers .text=${text} .frame=${frame}></resplay-servers>`;
      case 'keys':
        return html`<resplay-keys .text=${text} .frame=${frame}></resplay-keys>`;
      case 'disk':
        return html`<resplay-disk .text=${text} .frame=${frame}></resplay-disk>`;
      case 'race':
        return html`<resplay-race .text=${text} .frame=${frame}></resplay-race>`;
      case 'pubsub':
        return html`<resplay-messages ?brief=${this.brief} .text=${text} .frame=${frame}></resplay-messages>`;
      case 'lines':
        return html`<resplay-lines .text=${text} .frame=${frame}></resplay-lines>`;
      case 'transactions':
        return html`<resplay-transactions .text=${text} .frame=${frame}></resplay-transactions>`;
      case 'scripts':
        return html`<resplay-scripts ?brief=${this.brief} .text=${text} .frame=${frame}>
          <p slot="caption" class="caption" aria-hidden="true">${caption(text, frame)}</p>
        </resplay-scripts>`;
    }
  }

  static override styles = [
    shapes,
    serverChoiceStyles,
    css`
      :host {
        display: block;
      }
      section {
        position: relative;
        display: grid;
        grid-template:
          'tabs tools' auto 'servers servers' auto 'view view' minmax(0, 1fr)
          'caption caption' auto / minmax(0, 1fr) auto;
        height: 100%;
        overflow: hidden;
      }
      .start {
        position: absolute;
        width: 1px;
        height: min(100%, 280px);
      }
      [role='tablist'],
      .tools {
        grid-area: tabs;
        padding: 0 var(--s2);
        box-shadow: inset 0 -1px var(--line);
      }
      .tools {
        display: flex;
        grid-area: tools;
        align-items: center;
        gap: 2px;
      }
      [role='tab'] {
        position: relative;
        padding-block: var(--s2);
      }
      .missed::after {
        content: '';
        position: absolute;
        top: 5px;
        width: 6px;
        height: 6px;
        border-radius: 50%;
        background: var(--brand);
      }
      [role='tabpanel'] {
        grid-area: view;
        overflow: hidden auto;
        outline-offset: -2px;
        scrollbar-width: thin;
        contain: size;
      }
      [role='tabpanel'].race {
        contain: none;
      }
      [role='status'],
      .caption {
        grid-area: caption;
        min-height: 44px;
        padding: 10px 20px;
        border-top: 1px solid var(--line);
        overflow-wrap: anywhere;
      }
      /* The sentence is about the server, and would be taken for one about the copy that the debugger runs. */
      [role='tabpanel']:has([debugging]) + [role='status'] {
        display: none;
      }
      .caption {
        display: none;
      }
      /* The editor needs the whole height, so the sentence is drawn beside it. */
      @container lab (width >= 760px) {
        .arranged .caption {
          display: block;
          grid-area: auto;
          padding: var(--s2) var(--s4);
          font-size: 14px;
        }
        .arranged .scripts + [role='status'] {
          position: absolute;
          bottom: 0;
          clip-path: inset(50%);
        }
        .arranged .race {
          contain: size;
        }
      }
      @container lab (width < 760px) {
        section {
          grid-template-rows: auto auto minmax(260px, auto) auto;
        }
        [role='tablist'] {
          flex-wrap: wrap;
          justify-content: space-around;
          padding: 0 var(--s1);
        }
        [role='tab'] {
          padding-inline: 2px;
          font-size: 12px;
        }
        [role='status'] {
          min-height: 84px;
          padding-inline: var(--s3);
          font-size: 14px;
        }
        .disk,
        .pubsub,
        .servers,
        .scripts,
        .transactions {
          contain: none;
        }
        .transactions {
          max-height: 640px;
        }
        /* A phone's screen ends within the view, so the sentence comes first. */
        .arranged {
          --picture: 190px;
          grid-template:
            'tabs tabs' auto 'caption tools' auto 'servers servers' auto 'view view' minmax(200px, 1fr)
            / minmax(0, 1fr) auto;
        }
        .arranged.filling {
          --picture: 48vh;
        }
        .arranged [role='status'] {
          min-height: 48px;
          padding: 6px 0 6px var(--s3);
          border-top: 0;
          box-shadow: inset 0 -1px var(--line);
          font-size: 13px;
          line-height: 18px;
        }
        .arranged .tools {
          padding: var(--s1);
        }
        .arranged:has(.race, [debugging]) .tools {
          grid-column: 1 / -1;
          justify-content: end;
          padding-block: 0;
        }
        .arranged [role='tabpanel'] {
          max-height: none;
        }
        .arranged :is(.keys, .lines) {
          min-height: 260px;
        }
      }
      /* An iframe gives it a height, so the picture scrolls where it would otherwise grow. */
      :host([brief][fitted]) section {
        grid-template-rows: auto auto minmax(0, 1fr) auto;
      }
      :host([brief][fitted]) [role='status'] {
        min-height: 44px;
      }
      @container lab (520px <= width < 760px) {
        :host([brief]) section {
          grid-template-rows: auto auto minmax(210px, 1fr) auto;
        }
        :host([brief]) [role='tablist'] {
          justify-content: start;
        }
        :host([brief]) [role='tab'] {
          padding-inline: var(--s3);
        }
        :host([brief]) [role='status'] {
          min-height: 44px;
        }
      }
    `,
  ];
}
