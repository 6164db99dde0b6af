// An ESLint rule: nothing in a `css` template that the oldest browsers lack. The build does not lower CSS.

import { parse, walk } from 'css-tree';
import { check, mdn } from './support.mjs';

const { properties, selectors, types, 'at-rules': atRules } = mdn.css;
const FUNCTIONS = { ...types, ...types.color, ...types.image, ...types.gradient, ...types['easing-function'] };

/** The name and MDN's entry of what a node of css-tree uses. */
function featureOf({ type, name, property, unit, value }, declaration) {
  if (type === 'Declaration') return [property, properties[property]];
  if (type === 'Identifier') return [`${declaration?.property}: ${name}`, properties[declaration?.property]?.[name]];
  if (type === 'Function') return [`${name}()`, FUNCTIONS[name]];
  if (type === 'Dimension') return [unit, types.length[unit]];
  if (type === 'Atrule') return [`@${name}`, atRules[name]];
  if (type === 'Feature') return [name, atRules.media[name]];
  if (type === 'PseudoClassSelector' || type === 'PseudoElementSelector') return [`:${name}`, selectors[name]];
  // css-tree leaves a nested rule unparsed, unless it starts with `&`.
  if (type === 'NestingSelector' || (type === 'Raw' && value.includes('{'))) return ['Nesting', selectors.nesting];
  return [];
}

export const oldCss = {
  meta: { schema: [{ type: 'object' }] },
  create: (context) => ({
    'TaggedTemplateExpression[tag.name=css]'({ quasi }) {
      const [{ optional }] = context.options;
      const source = quasi.quasis.map((it) => it.value.raw).join('');
      const options = { context: source.includes('{') ? 'stylesheet' : 'declarationList', parseCustomProperty: true };
      walk(parse(source, options), function (node) {
        const declaration = node.type === 'Declaration' ? node : this.declaration;
        const [name, feature] = featureOf(node, declaration);
        const property = declaration?.property;
        const siblings = this.block?.children.toArray() ?? [];
        const earlier = siblings.slice(0, Math.max(siblings.indexOf(declaration), 0)).map((it) => it.property);
        const hasFallback = declaration && earlier.includes(property);
        if (hasFallback || optional.includes(name) || optional.includes(property)) return;
        check(context, quasi, name, feature, earlier.includes(`-webkit-${property}`) ? '-webkit-' : undefined);
      });
    },
  }),
};
