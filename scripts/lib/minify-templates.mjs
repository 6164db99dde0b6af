// A Vite plugin that minifies what is inside Lit's templates, which a minifier of JavaScript takes for plain strings.

import { transform } from 'lightningcss';
import { parseSync, Visitor } from 'vite';

const asTemplate = (text) => `\`${text.replace(/[\\`]|\$\{/g, '\\$&')}\``;

function minifyStyles({ start, end, quasis }, filename) {
  if (quasis.length > 1) return [];
  const { code } = transform({ filename, code: Buffer.from(quasis[0].value.cooked), minify: true });
  return [{ start, end, text: asTemplate(code.toString()) }];
}

/** To HTML, a line end and its indentation are one space. Text that keeps its line ends always comes in as a value. */
const minifyMarkup = ({ quasis }, source) =>
  quasis.map(({ start, end }) => ({ start, end, text: source.slice(start, end).replace(/\s*\n\s*/g, ' ') }));

export const minifyTemplates = {
  name: 'minify-templates',
  enforce: 'pre',
  transform: {
    filter: { id: /\.ts$/ },
    handler(source, filename) {
      const edits = [];
      new Visitor({
        TaggedTemplateExpression({ tag, quasi }) {
          if (tag.name === 'css') edits.push(...minifyStyles(quasi, filename));
          if (tag.name === 'html' || tag.name === 'svg') edits.push(...minifyMarkup(quasi, source));
        },
      }).visit(parseSync(filename, source).program);
      edits.sort((a, b) => b.start - a.start);
      return edits.reduce((code, { start, end, text }) => code.slice(0, start) + text + code.slice(end), source);
    },
  },
};
