// Characters that blogs, word processors and input methods put where Redis needs plain ASCII.

export interface Lookalike {
  kind: 'quote' | 'dash' | 'space' | 'invisible' | 'fullWidth';
  character: string;
  /** What was probably meant. */
  plain: string;
  /** Whether it changes how the line is read. One that does not may still have upset a script. */
  isSuspect: boolean;
}

/** A longer text is data. */
const SEARCHED = 5000;

const KINDS: [RegExp, Lookalike['kind'], string][] = [
  [/[“”„＂]/, 'quote', '"'],
  [/[‘’＇]/, 'quote', "'"],
  [/[‐‑–—−]/, 'dash', '-'],
  [/[\u00a0\u2002-\u200a\u202f\u3000]/, 'space', ' '],
  [/[\u200b\u2060]/, 'invisible', ''],
  [/。/, 'fullWidth', '.'],
];
/** Outside quotes, a terminal reads these as plain spaces. */
const NO_BREAK_SPACE = /[\u00a0\u202f]/;
/** A quoted word as redis-cli reads it, or one character that is not ASCII. */
const PIECE = /"(?:\\.|[^"\\])*"|'(?:\\'|[^'])*'|[^\0-~]/gs;
/** After these, such punctuation is simply how the language is written. */
const CHINESE = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}！），：；？”]/u;

function identify(character: string): Omit<Lookalike, 'isSuspect'> | undefined {
  const known = KINDS.find(([pattern]) => pattern.test(character));
  if (known) return { kind: known[1], character, plain: known[2] };
  return /[！-～]/.test(character) ? { kind: 'fullWidth', character, plain: character.normalize('NFKC') } : undefined;
}

function lookalikeAt(text: string, at: number, isQuoted: boolean): Lookalike | undefined {
  const found = identify(text.charAt(at));
  const before = text.charAt(at - 1);
  const isSpacing = found?.kind === 'space' || found?.kind === 'invisible';
  if (!found || (!isSpacing && CHINESE.test(before))) return undefined;
  if (!isQuoted && NO_BREAK_SPACE.test(found.character)) return undefined;
  // Inside a word, these two are an apostrophe and a range.
  const isInWord = (found.kind === 'quote' || found.kind === 'dash') && /\S/.test(before);
  return { ...found, isSuspect: !isQuoted && !isInWord };
}

/** The first suspect one, or else the first of any. */
export function lookalikeIn(whole: string): Lookalike | undefined {
  const text = whole.slice(0, SEARCHED);
  if (!/[^\0-~]/.test(text)) return undefined;
  let first: Lookalike | undefined;
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    for (let at = index; at < index + piece.length; at++) {
      const found = lookalikeAt(text, at, piece.length > 1);
      if (found?.isSuspect) return found;
      first ??= found;
    }
  }
  return first;
}

/** Puts the plain character for that lookalike and its kin. Quoted words and Chinese sentences keep theirs. */
export function straighten(text: string, { kind, plain }: Lookalike): string {
  return text.replace(PIECE, (piece, at: number) => {
    const found = kind === 'quote' ? identify(piece) : lookalikeAt(text, at, false);
    return piece.length === 1 && found?.plain === plain ? plain : piece;
  });
}
