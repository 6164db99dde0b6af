// What is left of a command's syntax, such as `key value [NX | XX] [EX seconds]`, after some arguments.

type Term = string | Group;

/** `[a | b]` may be left out, `<a | b>` may not, and `[a ...]` may come again. */
interface Group {
  isOptional: boolean;
  repeats: boolean;
  choices: Term[][];
}

/** Reads up to the bracket that closes the group, taking the tokens off the list. */
function parseGroup(tokens: string[], isOptional: boolean): Group {
  let choice: Term[] = [];
  const group: Group = { isOptional, repeats: false, choices: [choice] };
  for (let token = tokens.shift(); token && token !== ']' && token !== '>'; token = tokens.shift()) {
    if (token === '|') group.choices.push((choice = []));
    else if (token === '...') group.repeats = true;
    else choice.push(token === '[' || token === '<' ? parseGroup(tokens, token === '[') : token);
  }
  return group;
}

function print(terms: Term[]): string {
  const printed = terms.map((term) => {
    if (typeof term === 'string') return term;
    const inside = term.choices.map(print).join(' | ') + (term.repeats ? ' ...' : '');
    return term.isOptional ? `[${inside}]` : `<${inside}>`;
  });
  return printed.join(' ');
}

const isKeyword = (word: string) => word === word.toUpperCase();

/** The terms left once a word that `fits` is taken, or nothing if no such word may come next. */
function take(terms: Term[], fits: (word: string) => boolean): Term[] | undefined {
  for (const [index, term] of terms.entries()) {
    const after = terms.slice(index + 1);
    if (typeof term === 'string') return fits(term) ? after : undefined;
    const rest = term.choices.map((choice) => take(choice, fits)).find(Boolean);
    // Options come in any order, so those that an option jumped over stay on offer.
    const skipped = term.isOptional ? terms.slice(0, index) : [];
    if (rest) return [...rest, ...(term.repeats ? [term] : []), ...skipped, ...after];
    if (!term.isOptional) return undefined;
  }
  return undefined;
}

/** Empty once the arguments are complete, or no longer fit. */
export function remainingSyntax(syntax: string, args: string[]): string {
  let terms = parseGroup(syntax.match(/[[\]<>|]|[^\s[\]<>|]+/g) ?? [], false).choices.flat();
  for (const arg of args) {
    const keyword = arg.toUpperCase();
    terms = take(terms, (word) => word === keyword) ?? take(terms, (word) => !isKeyword(word)) ?? [];
  }
  return print(terms);
}
