// The entry of `dist/watch.js`: the page of `resplay watch`.

import { css, html } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { instantiate } from '../../engine/load';
import type { Frame } from '../../session/frame';
import type { Intent } from '../../session/intent';
import { WorkSaver } from '../../session/saving/work-saver';
import { type Problem, Session } from '../../session/session';
import { Watch } from '../../session/watch/watch';
import type { Catalogue, WatchWords } from '../../text/english';
import { type Language, WATCH_WORDS } from '../../text/languages';
import { type Contents, PageLayout } from '../../views/page-layout';
import { emptyPanel } from '../../views/parts/marks';
import '../../views/saving/keep';
import '../../views/saving/news';
import { Completer } from '../../views/terminal/completer';
import '../../views/watch/excerpt';
import '../../views/watch/pane';

interface Parts {
  watch: Watch;
  saver: WorkSaver;
  completer: Completer;
}

/** The playground's words speak of a guide, and of a server in the page. A copy does run in the page. */
function adapted(text: Catalogue, words: WatchWords, isWatched: boolean): Catalogue {
  return {
    ...text,
    panes: { ...text.panes, ...words.panes },
    pubsub: { ...text.pubsub, empty: { ...text.pubsub.empty, advice: html`${words.noListeners}` } },
    ...(isWatched && { time: { ...text.time, ...words.time }, captions: { ...text.captions, welcome: words.welcome } }),
  };
}

@customElement('resplay-watch')
export class WatchPage extends PageLayout {
  @state() private frame: Frame | undefined;
  @state() private problem: Problem | undefined;
  @state() private lacksWasm = false;
  protected readonly host = 'watch';
  #parts: Parts | undefined;
  /** Views draw again when their words are another object. */
  readonly #texts = new Map<string, Catalogue>();

  protected override willUpdate(): void {
    super.willUpdate();
    if (!this.hasUpdated) void this.#start();
  }

  async #start(): Promise<void> {
    const engine = await instantiate().catch((error: unknown) => console.error(error));
    this.lacksWasm = !engine;
    if (!engine) return;
    const report = (problem: Problem) => (this.problem = problem);
    const session = new Session(engine, { draw: (frame) => (this.frame = watch.complete(frame)), report });
    const [watch, saver] = [new Watch(session, report), new WorkSaver(session)];
    await saver.start();
    this.#parts = { watch, saver, completer: new Completer(session.query) };
    session.wake();
    await watch.follow();
  }

  protected dismissProblem(): void {
    this.problem = undefined;
  }

  protected carryOut(intent: Intent): void {
    if (this.problem === 'crashed') return;
    this.problem = undefined;
    this.#parts?.watch.carryOut(intent);
  }

  protected override textIn(language: Language): Catalogue {
    const isWatched = this.frame?.time.firstStep !== undefined;
    const key = `${language} ${isWatched}`;
    const text = this.#texts.get(key) ?? adapted(super.textIn(language), WATCH_WORDS[language], isWatched);
    this.#texts.set(key, text);
    return text;
  }

  protected contents(text: Catalogue, language: Language): Contents {
    const { problem } = this;
    const words = WATCH_WORDS[language];
    if (!this.#parts) return { main: this.lacksWasm ? emptyPanel(text.page.noWasm) : undefined };
    const { watch, saver, completer } = this.#parts;
    const { state } = watch;
    const pane = html`<resplay-watch-pane
      class="beside"
      .text=${text}
      .words=${words}
      .watch=${watch}
      .state=${state}
    ></resplay-watch-pane>`;
    // Until it has joined, the session shows a lab that nobody asked for.
    const frame = state.traffic && this.frame;
    if (!frame) return { problem, main: pane };
    return {
      frame,
      problem,
      tagline: state.isAside ? words.copyTagline : words.tagline(state.traffic?.status.port ?? 0),
      buttons: html`<resplay-keep .text=${text} .saver=${saver} .showsWork=${state.isAside}></resplay-keep>
        <resplay-excerpt
          ?hidden=${state.isAside}
          .text=${text}
          .words=${words}
          .watch=${watch}
          .state=${state}
          .saver=${saver}
        ></resplay-excerpt>`,
      notice: html`<resplay-news .text=${text} .saver=${saver}></resplay-news>`,
      panes: {
        guide: pane,
        stage: html`<resplay-stage .text=${text} .frame=${frame} .arrangement=${this.arrangement}></resplay-stage>`,
        terminals: html`<resplay-terminals
          .text=${text}
          .terminals=${frame.terminals}
          .completer=${completer}
          .arrangement=${this.arrangement}
        ></resplay-terminals>`,
      },
    };
  }

  static override styles = [
    ...PageLayout.styles,
    css`
      .panes {
        --guide: clamp(300px, 30%, 560px);
      }
      .beside {
        grid-area: guide;
        min-height: 0;
        padding-left: var(--s4);
      }
      .folded .beside {
        display: none;
      }
      main:not(.panes) .beside {
        max-width: 36em;
        margin: var(--s4) auto;
        padding-right: var(--s4);
      }
      @container lab (width < 480px) {
        resplay-keep {
          margin-right: var(--s1);
        }
      }
      @container lab (width < 1000px) {
        .panes .beside {
          flex: none;
          order: 1;
          height: 460px;
          padding: 0;
        }
      }
    `,
  ];
}
