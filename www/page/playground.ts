// The page of `index.html`: a session whose work is saved and shared, beside the guide.

import { html, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { instantiate } from '../engine/load';
import type { Frame } from '../session/frame';
import type { Intent } from '../session/intent';
import { WorkSaver } from '../session/saving/work-saver';
import { type Problem, Session } from '../session/session';
import { lastClientIn } from '../session/steps/lecture-player';
import type { Catalogue } from '../text/english';
import '../views/guide/guide';
import '../views/presenting/presentation';
import '../views/saving/keep';
import '../views/saving/news';
import { type Contents, PageLayout } from '../views/page-layout';
import type { Panes } from '../views/panes/panes';
import { emptyPanel } from '../views/parts/marks';
import { Completer } from '../views/terminal/completer';
import type { Terminals } from '../views/terminal/terminals';

@customElement('resplay-page')
export class Playground extends PageLayout {
  @state() private frame: Frame | undefined;
  @state() private problem: Problem | undefined;
  @state() private lacksWasm = false;
  /** While a lecture is presented, the page behind it stays as it was. */
  @state() private frameBehind: Frame | undefined;
  @query('resplay-terminals') private terminals!: Terminals;
  protected readonly host = 'playground';
  #session: Session | undefined;
  #completer: Completer | undefined;
  #saver: WorkSaver | undefined;

  protected override willUpdate(): void {
    super.willUpdate();
    if (!this.hasUpdated) void this.#start();
    if (!this.frame?.lecture) this.frameBehind = undefined;
  }

  /** Moving an element removes it and puts it back within one task. */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    setTimeout(() => this.isConnected || this.#close());
  }

  async #start(): Promise<void> {
    const engine = await instantiate().catch((error: unknown) => console.error(error));
    this.lacksWasm = !engine;
    if (!engine || !this.isConnected) return;
    const session = (this.#session = new Session(engine, {
      draw: (frame) => (this.frame = frame),
      report: (problem) => (this.problem = problem),
    }));
    this.#completer = new Completer(session.query);
    this.#saver = new WorkSaver(session);
    await this.#saver.start();
    this.frame = session.frame();
  }

  #close(): void {
    this.#saver?.stop();
    this.#session?.close();
  }

  protected dismissProblem(): void {
    this.problem = undefined;
  }

  protected carryOut(intent: Intent): void {
    if (this.problem === 'crashed') return;
    this.problem = undefined;
    this.#session?.carryOut(intent);
    if (intent.type === 'lecture' && intent.move === 'present') this.frameBehind = this.frame = this.#session?.frame();
    if (intent.type === 'showRaces') this.stage?.show('race');
    if (this.#beginsLecture(intent)) this.stage?.bringIntoSight();
    if (intent.type === 'submit' && intent.showsTerminal)
      this.terminals.show(this.frame?.terminals.findIndex(({ id }) => id === intent.terminal) ?? 0);
  }

  #beginsLecture(intent: Intent): boolean {
    if (intent.type !== 'lecture' || intent.move === 'pause' || this.frameBehind) return false;
    const lecture = this.frame?.lecture;
    return intent.move === 'again' || lecture?.example !== intent.example || !lastClientIn(lecture);
  }

  protected contents(text: Catalogue): Contents {
    const { problem } = this;
    const frame = this.frameBehind ?? this.frame;
    return {
      frame,
      problem,
      tagline: text.page.tagline,
      buttons: this.#saver && html`<resplay-keep .text=${text} .saver=${this.#saver}></resplay-keep>`,
      notice: this.#saver && html`<resplay-news .text=${text} .saver=${this.#saver}></resplay-news>`,
      overlay: this.frameBehind && this.#renderPresentation(text),
      panes: frame && this.#panes(text, frame),
      main: this.lacksWasm ? emptyPanel(text.page.noWasm) : undefined,
    };
  }

  #renderPresentation(text: Catalogue): TemplateResult {
    return html`<resplay-presentation
      .text=${text}
      .frame=${this.frame}
      .lecture=${this.frame?.lecture}
      .completer=${this.#completer}
      .problem=${this.problem}
      @close=${() => (this.frameBehind = undefined)}
    ></resplay-presentation>`;
  }

  #panes(text: Catalogue, frame: Frame): Panes {
    return {
      guide: html`<resplay-guide .text=${text} .frame=${frame}></resplay-guide>`,
      stage: html`<resplay-stage .text=${text} .frame=${frame} .arrangement=${this.arrangement}></resplay-stage>`,
      terminals: html`<resplay-terminals
        .text=${text}
        .terminals=${frame.terminals}
        .completer=${this.#completer}
        .arrangement=${this.arrangement}
        .front=${lastClientIn(frame.lecture)}
      ></resplay-terminals>`,
    };
  }
}
