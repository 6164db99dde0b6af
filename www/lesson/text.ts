// Reads the Markdown that holds a lesson's words in one language.

import { blocksOf, lineOf, type Piece, plainText } from './markdown';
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
  before: Piece[];
  /** What is below `---`, which is shown once the steps are played or the exercise is passed. */
  after: Piece[];
  prediction?: { choices: Piece[][]; answer: number };
}

export interface Text {
  title: Piece[];
  passages: Passage[];
}

const BOX = /^\[([ xX])\](?:\s+|$)/;

/** Takes the `[ ]` or `[x]` off an item of a task list, and returns what is inside it. */
function takeBox(item: Piece): string | undefined {
  const inline = item.children[0]?.children[0];
  const start = inline?.children[0]?.token;
  const box = BOX.exec(inline?.token.content ?? '');
  if (box && start) start.content = start.content.replace(BOX, '');
  return box?.[1]?.toLowerCase();
}

export function readText(file: string, markdown: string): Text {
  const text: Text = { title: [], passages: [] };
  let into: Piece[] | undefined;
  for (const block of blocksOf(markdown)) {
    const [{ type, token, children }, line, passage] = [block, lineOf(block), text.passages.at(-1)];
    const boxes = type.endsWith('_list') ? children.map(takeBox) : [];
    if (type === 'heading' && token.tag === 'h1') {
      text.title = children;
    } else if (type === 'heading' && token.tag === 'h2') {
      const name = wordsOf(children[0]?.token.content ?? '').join(' ');
      text.passages.push({ name, line, before: (into = []), after: [] });
    } else if (!passage) {
      if (text.title.length > 0) throw new LessonError(file, line, 'put this under a `## name` heading');
    } else if (type === 'hr') {
      into = passage.after;
    } else if (boxes.some(Boolean)) {
      if (passage.prediction || boxes.filter((box) => box === 'x').length !== 1)
        throw new LessonError(file, line, 'a part has one prediction, and `[x]` marks one of its choices');
      passage.prediction = { choices: children.map((item) => item.children), answer: boxes.indexOf('x') };
    } else {
      into?.push(block);
    }
  }
  if (!plainText(text.title)) throw new LessonError(file, 1, 'a lesson begins with its title, as in `# Channels`');
  return text;
}
