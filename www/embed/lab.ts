// `<resplay-lab>`, the one public element: its life, its attributes and its methods. Others do the drawing.

import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { instantiate } from '../engine/load';
import { LANGUAGES } from '../text/languages';
import './embed';
import './large';
import { LessonLab } from './lesson-lab';
import { type LifecycleHost, LabLifecycle, type Refusal } from './lifecycle';
import './plain';
import type { StepPlayer } from './step-player';
import type { ResplayLab } from './public';
import { OPTIONS, type Options, optionsIn, parsed, type Source, sourceIn } from './source';
import { languageAround, themeAround, watchSurroundings } from './surroundings';

@customElement('resplay-lab')
export class LabElement extends LitElement implements ResplayLab {
  // These three are not public, and `StepPlayer` explains them.
  showsSetup = false;
  isRecording = false;
  @state() isHeld = false;
  @state() private player: StepPlayer | undefined;
  @state() private refusal: Refusal | undefined;
  @state() private isDark = false;
  #assigned: string | undefined;
  #source: Source = { text: '' };
  #directives: Options = {};
  /** Lasts from the element's arrival in a parsed document until it is removed for good. */
  #connection: { over: AbortController; lifecycle: LabLifecycle } | undefined;

  static override get observedAttributes(): string[] {
    return [...new Set([...super.observedAttributes, ...OPTIONS, 'page', 'clients', 'pause'])];
  }

  /** Not public: the course has no engine of its own to mark homework on. */
  static readonly newEngine = instantiate;

  constructor() {
    super();
    // A host page's shortcuts must not fire on what is typed here.
    for (const type of ['keydown', 'keypress', 'keyup'])
      this.addEventListener(type, (event) => this.#isOwn(event) && event.stopPropagation());
    // A host may have set it before this script ran, which hides the accessor.
    const early = Object.getOwnPropertyDescriptor(this, 'source');
    if (early && Reflect.deleteProperty(this, 'source')) this.#assigned = String(early.value);
  }

  get source(): string {
    return this.#assigned ?? sourceIn(this).text;
  }

  set source(text: string) {
    this.#assigned = String(text);
    this.#startOver();
  }

  async run(command: string, client?: string): Promise<string> {
    return (await this.#started()).run(command, client);
  }

  async step(): Promise<void> {
    await (await this.#started()).play(1);
  }

  async play(): Promise<void> {
    await (await this.#started()).play(Infinity);
  }

  async reset(): Promise<void> {
    this.#connection?.lifecycle.restart();
    await this.#started();
  }

  async transcript(): Promise<string> {
    const text = (await this.#started()).shared.session.transcript();
    if (text === undefined) throw new RangeError('The lab has done more than a transcript can hold');
    return text;
  }

  /** Not public: for the course, which is built together with this. */
  async forLesson(): Promise<LessonLab> {
    return new LessonLab((await this.#started()).shared);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    void parsed().then(() => this.#arrive());
  }

  /** Moving an element removes it and puts it back within one task. */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    setTimeout(() => {
      if (this.isConnected) return;
      this.#connection?.over.abort();
      this.#connection?.lifecycle.end();
      this.#connection = this.player = undefined;
    });
  }

  override attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    super.attributeChangedCallback(name, old, value);
    if (old === value) return;
    const isAnotherServer = name === 'join' || (name === 'page' && !this.#hasTranscript);
    if (isAnotherServer || this.refusal) this.#startOver();
    else this.#connection?.lifecycle.follow(name);
    this.requestUpdate();
  }

  /** The page that saves its work and reads its address. With a transcript, `page` is only a layout. */
  get #isPlayground(): boolean {
    return this.hasAttribute('page') && !this.#hasTranscript;
  }

  get #hasTranscript(): boolean {
    return this.#assigned !== undefined || this.#source.text !== '';
  }

  get #options(): Options {
    const attributes = OPTIONS.map((name) => [name, this.getAttribute(name)?.trim()]).filter(([, value]) => value);
    return { ...this.#directives, ...(Object.fromEntries(attributes) as Options) };
  }

  /** What is slotted in is the host's own. */
  #isOwn({ target }: Event): boolean {
    return target === this;
  }

  #arrive(): void {
    if (!this.isConnected) return;
    this.#lookAround();
    if (this.#connection) return;
    const connection = (this.#connection = {
      over: new AbortController(),
      lifecycle: new LabLifecycle(this.#asHost()),
    });
    const { signal } = connection.over;
    this.#read();
    watchSurroundings(() => this.#lookAround(), signal);
    const edits = new MutationObserver(() => this.source !== this.#source.text && this.#startOver());
    edits.observe(this, { childList: true, characterData: true, subtree: true });
    const sight = new IntersectionObserver(
      (entries) => this.#isPlayground || connection.lifecycle.setInSight(entries.at(-1)?.isIntersecting ?? false),
      { rootMargin: '200px' },
    );
    sight.observe(this);
    signal.addEventListener('abort', () => [edits, sight].forEach((observer) => observer.disconnect()));
  }

  #asHost(): LifecycleHost {
    return {
      element: this,
      settings: () => ({
        ...this.#source,
        options: this.#options,
        clients: this.getAttribute('clients')?.match(/[^\s,]+/g) ?? [],
        isPaused: this.hasAttribute('pause'),
        showsSetup: this.showsSetup,
        isRecording: this.isRecording,
      }),
      show: (player, refusal) => ([this.player, this.refusal] = [player, refusal]),
      changed: () => this.requestUpdate(),
      // Later, so that a listener cannot call into an engine that is at work.
      tell: (name, detail) =>
        queueMicrotask(() => this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }))),
    };
  }

  #read(): void {
    this.#source = this.#assigned === undefined ? sourceIn(this) : { text: this.#assigned };
    this.#directives = optionsIn(this.#source.text);
    this.requestUpdate();
  }

  #startOver(): void {
    if (!this.#connection) return;
    this.#read();
    this.#connection.lifecycle.restart();
    if (this.hasAttribute('page') && !this.#isPlayground) this.#connection.lifecycle.setInSight(true);
  }

  #lookAround(): void {
    this.isDark = themeAround(this) === 'dark';
    this.requestUpdate();
  }

  async #started(): Promise<StepPlayer> {
    await parsed();
    this.#arrive();
    if (!this.#connection) throw new Error('The lab is not in a document');
    if (this.#isPlayground) throw new Error('The full page has no methods: give the lab a transcript');
    return this.#connection.lifecycle.start();
  }

  protected override render(): TemplateResult | typeof nothing {
    if (!this.#connection) return nothing;
    const { player, refusal } = this;
    const options = this.#options;
    const language = languageAround(this, options.lang);
    const theme = options.theme?.toLowerCase() ?? (this.isDark ? 'dark' : 'light');
    const slots = ['nav', 'intro', 'outro'].map((name) => html`<slot name=${name} slot=${name}></slot>`);
    if (this.#isPlayground) return html`<resplay-page>${slots}</resplay-page>`;
    if (player) player.isHeld = this.isHeld;
    const frame = player?.frame();
    if (frame && this.hasAttribute('page')) {
      return html`<resplay-large-embed
        .player=${player}
        .frame=${frame}
        .views=${options.views}
        .firstLanguage=${options.lang ? language : undefined}
        >${slots}</resplay-large-embed
      >`;
    }
    const { text } = LANGUAGES[language];
    return frame
      ? html`<resplay-embed
          class=${theme}
          lang=${language}
          .text=${text}
          .player=${player}
          .frame=${frame}
          .views=${options.views}
          .hasLesson=${this.querySelector(':scope > [slot]') !== null}
          .mayLink=${!this.showsSetup}
          .fillsWindow=${this.isRecording}
          ?on-slide=${this.closest('.reveal') !== null}
          >${slots}</resplay-embed
        >`
      : html`<resplay-plain
          class=${theme}
          lang=${language}
          .text=${text}
          .source=${this.#source.text}
          .refusal=${refusal}
          >${slots}</resplay-plain
        >`;
  }

  static override styles = css`
    :host {
      display: block;
    }
    :host(:not([page])) {
      margin-block: 1em;
    }
    :host([page]) {
      height: 100dvh;
    }
    :host([hidden]) {
      display: none;
    }
    resplay-page,
    resplay-large-embed {
      height: 100%;
    }
  `;
}
