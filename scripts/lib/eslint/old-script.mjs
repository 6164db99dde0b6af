// An ESLint rule: no global, method or property that the oldest browsers lack. Types tell whose a method is.

import { check, mdn } from './support.mjs';

const BUILT_IN = { ...mdn.api, ...mdn.javascript.builtins, WebAssembly: mdn.webassembly.api };

/** TypeScript has `ArrayConstructor` and `ReadonlyArray` where MDN has `Array`. */
const entryOf = (type = '') => BUILT_IN[type.replace(/^Readonly|Constructor$/, '')];

/** MDN lists a mixin's members under each class that has them. */
const namesOf = (type) => [type.symbol?.name, ...((type.target ?? type).getBaseTypes() ?? []).flatMap(namesOf)];

export const oldScript = {
  create(context) {
    const services = context.sourceCode.parserServices;
    const builtInDeclaration = (node) =>
      services
        .getSymbolAtLocation(node)
        ?.declarations?.find((it) => services.program.isSourceFileDefaultLibrary(it.getSourceFile()));

    return {
      Program(program) {
        const scope = context.sourceCode.getScope(program);
        const globals = [...scope.through, ...scope.variables.flatMap((it) => it.references)];
        for (const { identifier, isValueReference } of globals) {
          const { name } = identifier;
          if (isValueReference) check(context, identifier, name, BUILT_IN[name] ?? mdn.api.Window[name]);
        }
      },
      'MemberExpression[computed=false]'({ object, property }) {
        const declaration = builtInDeclaration(property);
        if (!declaration) return;
        const { name } = property;
        const owners = [
          declaration.parent.name?.text,
          ...namesOf(services.getTypeAtLocation(object).getNonNullableType()),
          object.name,
        ];
        const features = owners.map(entryOf).map((owner) => owner?.[name] ?? owner?.[`${name}_static`]);
        check(context, property, name, features.find(Boolean));
      },
    };
  },
};
