// The licences of what dist/ holds of other people's code.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The npm packages that these modules come from. */
function npmPackages(modules) {
  const folders = new Set(modules.flatMap((path) => /^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...folders].map((folder) => ({ ...JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')), folder }));
}

/** The crates that the wasm links. A procedural macro only runs in the compiler. */
function crates() {
  // Not --offline: this also reads the tests' crates, which a build alone has not fetched.
  const command = 'metadata --locked --format-version 1 --filter-platform wasm32-unknown-unknown';
  const { packages, resolve } = JSON.parse(execFileSync('cargo', command.split(' '), { maxBuffer: Infinity }));
  const linked = new Set(packages.filter(({ name }) => name === 'resplay-wasm'));
  for (const crate of linked) {
    for (const { pkg, dep_kinds } of resolve.nodes.find(({ id }) => id === crate.id).deps) {
      const used = packages.find(({ id }) => id === pkg);
      const isMacro = used.targets.some(({ kind }) => kind.includes('proc-macro'));
      if (!isMacro && dep_kinds.some(({ kind }) => kind === null)) linked.add(used);
    }
  }
  return [...linked]
    .filter(({ source }) => source)
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

function licenceTexts({ folder, license }) {
  const filesAt = (name) =>
    statSync(join(folder, name)).isDirectory() ? readdirSync(join(folder, name)).map((file) => join(name, file)) : name;
  const files = readdirSync(folder)
    .filter((name) => /^(licen[cs]e|copying|copyright|notice)/i.test(name))
    .flatMap(filesAt);
  const texts = files.sort().map((name) => readFileSync(join(folder, name), 'utf8').replaceAll('\r', '').trimEnd());
  return texts.length > 0 ? texts : [`Declared as ${license}, with no licence file.`];
}

/** `modules` are the paths of all that the bundler included. A text that several packages share stands once. */
export function notices(modules) {
  const owners = new Map();
  for (const item of [...npmPackages(modules), ...crates()]) {
    const title = `${item.name} ${item.version} (${item.license})`;
    for (const text of licenceTexts(item)) owners.set(text, [...(owners.get(text) ?? []), title]);
  }
  const sections = [...owners].map(([text, titles]) => `${titles.sort().join('\n')}\n\n${text}`).sort();
  const opening =
    "Resplay's built files hold code from these packages, and from Rust's standard library (MIT OR Apache-2.0).";
  return `${[opening, ...sections].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}
