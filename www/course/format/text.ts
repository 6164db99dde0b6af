// Reads the Markdown that holds a lesson's words in one language.

import { Lexer, type MarkedToken, type Token } from 'marked';
import { wordsOf } from './sections';

export class LessonError extends Error {
  constructor(file: string, line: number | undefined, cause: string) {
    super(`${file}${line ? `, line ${line}` : ''}: ${cause}`);
  }
}

export interface Passage {
  /** The words of its heading in lower case, such as `hint` or `check total`. */
  name: string;
  line: number;
  before: Token[];
  /** What is below `---`, which is shown once the steps are played or the exercise is passed. */
  after: Token[];
  prediction?: { choices: Token[][]; answer: number };
}

export interface Text {
  title: Token[];
  passages: Passage[];
}

export function readText(file: string, markdown: string): Text {
  const text: Text = { title: [], passages: [] };
  let into: Token[] | undefined;
  let line = 1;
  // Markdown would take `---` right under a line for that line's underlining.
  const source = markdown.replace(/^\ufeff/, '').replace(/^---+[ \t]*$/gm, '***');
  for (const token of Lexer.lex(source) as MarkedToken[]) {
    const passage = text.passages.at(-1);
    if (token.type === 'heading' && token.depth === 1) {
      text.title = token.tokens;
    } else if (token.type === 'heading' && token.depth === 2) {
      text.passages.push({ name: wordsOf(token.text).join(' '), line, before: (into = []), after: [] });
    } else if (!passage) {
      if (text.title.length > 0 && token.type !== 'space')
        throw new LessonError(file, line, 'put this under a `## name` heading');
    } else if (token.type === 'hr') {
      into = passage.after;
    } else if (token.type === 'list' && token.items.some(({ task }) => task)) {
      if (passage.prediction || token.items.filter(({ checked }) => checked).length !== 1)
        throw new LessonError(file, line, 'a part has one prediction, and `[x]` marks one of its choices');
      const choices = token.items.map(({ tokens }) => tokens);
      passage.prediction = { choices, answer: token.items.findIndex(({ checked }) => checked) };
    } else {
      into?.push(token);
    }
    line += token.raw.split('\n').length - 1;
  }
  if (text.title.length === 0) throw new LessonError(file, 1, 'a lesson begins with its title, as in `# Channels`');
  return text;
}
