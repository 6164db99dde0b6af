// Lua for CodeMirror, on the tokens that colour it everywhere else. CodeMirror's own Lua mode takes `End` for a keyword
// and `ending` for the end of a block, and indents twice after `f(function()`.

import { LanguageSupport, StreamLanguage, type StringStream, syntaxHighlighting } from '@codemirror/language';
import { Decoration, EditorView } from '@codemirror/view';
import { tagHighlighter, tags } from '@lezer/highlight';
import { stretchesInCommands } from '../parts/lua';
import { tokenAt } from '../parts/lua-tokens';
import { engine } from './completion';

const OPENER = /^(do|function|if|repeat|[({])$/;
const CLOSER = /^(end|until|[)}])$/;
const OUTDENTED = /^((end|else|elseif|until)\b|[)}])/;

/** An open block or bracket, and the indentation of the line that opened it. */
interface Block {
  indentation: number;
  outer: Block | undefined;
}

interface State {
  block?: Block;
  unclosed?: string;
}

function token(stream: StringStream, state: State): string | null {
  // A line inside a string or comment reads like the first line of that.
  const opening = state.unclosed ?? '';
  const { text, colour, unclosed } = tokenAt(opening + stream.string, stream.pos);
  stream.pos += text.length - opening.length;
  state.unclosed = unclosed;
  if (OPENER.test(text)) state.block = { indentation: stream.indentation(), outer: state.block };
  else if (CLOSER.test(text)) state.block = state.block?.outer;
  return colour ?? null;
}

const language = StreamLanguage.define<State>({
  name: 'lua',
  startState: () => ({}),
  token,
  indent({ block, unclosed }, line, { unit }) {
    if (unclosed) return null;
    return block ? block.indentation + (OUTDENTED.test(line) ? 0 : unit) : 0;
  },
  languageData: {
    commentTokens: { line: '--' },
    // One more letter indents the line again, as `end` turns out to be `ending`.
    indentOnInput: /^\s*((end|else|elseif|until)\w?|[)}])$/,
  },
});

const colours = (['keyword', 'string', 'number', 'comment'] as const).map((colour) => ({
  tag: tags[colour],
  class: `lua-${colour}`,
}));

export const lua = new LanguageSupport(language, syntaxHighlighting(tagHighlighter(colours)));

/** Colours the scripts in a text of commands. */
export const luaInCommands = EditorView.decorations.compute(['doc', engine], (state) => {
  const query = state.facet(engine);
  const stretches = query ? stretchesInCommands(query, state.doc.toString()) : [];
  return Decoration.set(
    stretches.map(({ from, to, colour }) => Decoration.mark({ class: `lua-${colour}` }).range(from, to)),
  );
});
