// One file in the editor: its text and selection, its undo history, its breakpoints, and the part that is shown.

import { type Draft, lineAt, withLineFeeds } from './edits';
import { isHandy, type Part, partAround } from './parts';

/** Typing with no longer pause is undone in one step. */
const PAUSE_MILLIS = 500;
/** Each step is a whole text, so a large file gets fewer. */
const UNDO = { mostSteps: 200, fewestSteps: 10, characters: 1 << 23 };

export class Sheet {
  draft: Draft;
  part: Part;
  /** Line numbers, rising. */
  breakpoints: number[];
  /** A textarea knows only LF, and the SHA depends on the file's own line ends. */
  #lineEnd = '\n';
  #past: Draft[] = [];
  #future: Draft[] = [];
  #typing: { kind: string; at: number; caret: number } | undefined;

  constructor(source: string, breakpoints: number[] = []) {
    this.breakpoints = breakpoints;
    this.draft = { text: withLineFeeds(source), start: 0, end: 0 };
    this.part = partAround(this.draft.text, 0);
  }

  endLinesAs(source: string): void {
    this.#lineEnd = /\r\n?|\n/.exec(source)?.[0] ?? this.#lineEnd;
  }

  get source(): string {
    return this.draft.text.replaceAll('\n', this.#lineEnd);
  }

  get isWhole(): boolean {
    return this.part.to - this.part.from === this.draft.text.length;
  }

  /** What the textarea is to hold. */
  get shown(): Draft {
    const { from, to } = this.part;
    const { text, start, end } = this.draft;
    return { text: text.slice(from, to), start: Math.max(start - from, 0), end: Math.min(end, to) - from };
  }

  /** Takes the textarea's selection. All of a part stands for all of the file, so that Select All means that. */
  select(start: number, end: number): void {
    const { from, to } = this.part;
    const { text } = this.draft;
    const isAll = end - start === to - from;
    this.draft = isAll ? { text, start: 0, end: text.length } : { text, start: from + start, end: from + end };
  }

  /** Takes what the textarea holds after an input of that `kind`. */
  type(typed: Draft, kind: string): void {
    const { text, start, end } = this.draft;
    const before = text.slice(0, Math.min(start, this.part.from));
    const after = text.slice(Math.max(end, this.part.to));
    const [last, at] = [this.#typing, performance.now()];
    const isInStride = last?.caret === start && at - last.at < PAUSE_MILLIS;
    // Half-composed text is no state to come back to, however long it took.
    const goesOn = last?.kind === kind && (kind === 'insertCompositionText' || isInStride);
    if (!goesOn) this.#remember();
    this.#become({
      text: before + typed.text + after,
      start: before.length + typed.start,
      end: before.length + typed.end,
    });
    this.#typing = { kind, at, caret: this.draft.end };
  }

  /** What is typed next is undone by itself. */
  endTyping(): void {
    this.#typing = undefined;
  }

  edit(change: (draft: Draft) => Draft): void {
    const changed = change(this.draft);
    if (changed.text === this.draft.text) return;
    this.#remember();
    this.#become(changed);
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  moveTo(at: number): void {
    this.#become({ ...this.draft, start: at, end: at });
  }

  startOf(line: number): number {
    const lines = this.draft.text.split('\n', line);
    return lines.join('\n').length - (lines.at(-1)?.length ?? 0);
  }

  toggleBreakpoint(line = lineAt(this.draft.text, this.draft.end)): void {
    const others = this.breakpoints.filter((other) => other !== line);
    this.breakpoints = others.length < this.breakpoints.length ? others : [...others, line].sort((a, b) => a - b);
  }

  #remember(): void {
    const steps = Math.floor(UNDO.characters / this.draft.text.length);
    this.#past = [...this.#past, this.draft].slice(-Math.min(UNDO.mostSteps, Math.max(UNDO.fewestSteps, steps)));
    this.#future = [];
  }

  #travel(from: Draft[], to: Draft[]): void {
    const draft = from.pop();
    if (!draft) return;
    to.push(this.draft);
    this.#become(draft);
  }

  #become(draft: Draft): void {
    const [old, { text, end }, { from, to }] = [this.draft.text, draft, this.part];
    const part = { from, to: to + text.length - old.length };
    const isInPart = from <= end && end <= part.to;
    const isRestUntouched = text.startsWith(old.slice(0, from)) && text.endsWith(old.slice(to));
    this.part = isInPart && isRestUntouched && isHandy(text, part) ? part : partAround(text, end);
    if (this.breakpoints.length > 0) this.breakpoints = movedLines(this.breakpoints, old, text);
    this.draft = draft;
    this.endTyping();
  }
}

/** Lines below an edit move with their text. Those within it keep their number, if the edit still reaches that far. */
function movedLines(lines: number[], from: string, to: string): number[] {
  const [before, after] = [from.split('\n'), to.split('\n')];
  while (before.length > 0 && before.at(-1) === after.at(-1)) {
    before.pop();
    after.pop();
  }
  const growth = after.length - before.length;
  return lines.flatMap((line) => (line > before.length ? line + growth : line <= after.length ? line : []));
}
