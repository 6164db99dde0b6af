// gzip finds repeats only within 32 KB, so a wasm compresses better when similar functions stand side by side. This finds
// such an order, and names each function by its place in it, for wasm-opt's --reorder-functions-by-name.
// Usage: node order-functions.mjs WASM

import { readFileSync, writeFileSync } from 'node:fs';

const [CUSTOM_SECTION, CODE_SECTION, FUNCTION_NAMES] = [0, 10, 1];
const RUN_BYTES = 6;
/** A run that more functions have is near wherever they stand. */
const MOST_HOLDERS = 60;
/** What a function shares with an earlier one counts half as much after so many bytes. */
const HALF_LIFE_BYTES = 10_000;

/** Wasm writes a number seven bits at a time, and a part as its length and its bytes. */
const number = (value) => (value < 128 ? [value] : [128 | (value & 127), ...number(value >> 7)]);
const part = (bytes) => [...number(bytes.length), ...bytes];

function readNumber(bytes) {
  const end = bytes.findIndex((byte) => byte < 128) + 1;
  return [bytes.subarray(0, end).reduceRight((value, byte) => value * 128 + (byte & 127), 0), bytes.subarray(end)];
}

/** Each part comes after `idBytes` that say what it is. */
function* readParts(bytes, idBytes) {
  while (bytes.length > 0) {
    const [length, rest] = readNumber(bytes.subarray(idBytes));
    const after = rest.subarray(length);
    yield { id: bytes[0], content: rest.subarray(0, length), whole: bytes.subarray(0, bytes.length - after.length) };
    bytes = after;
  }
}

/** Gives each body its place. The next is always the one that shares the most runs of bytes with those just before. */
function placesOf(bodies) {
  const holders = new Map();
  const sharers = bodies.map((body, index) => {
    const runs = new Set();
    for (let at = 0; at + RUN_BYTES <= body.length; at++) runs.add(body.readUIntLE(at, RUN_BYTES));
    return [...runs].map((run) => {
      if (!holders.has(run)) holders.set(run, []);
      holders.get(run).push(index);
      return holders.get(run);
    });
  });
  const shared = sharers.map((lists) => lists.filter(({ length }) => length > 1 && length < MOST_HOLDERS));
  const [places, scores, left] = [[], new Float64Array(bodies.length), new Set(bodies.keys())];
  for (let next = 0; left.delete(next);) {
    places[next] = bodies.length - left.size;
    for (const list of shared[next]) for (const index of list) scores[index] += 1 / (shared[index].length + 20);
    const fading = 0.5 ** (bodies[next].length / HALF_LIFE_BYTES);
    [next] = left;
    for (const index of left) if ((scores[index] *= fading) > scores[next]) next = index;
  }
  return places;
}

const wasm = readFileSync(process.argv[2]);
const imported = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(({ kind }) => kind === 'function');
const sections = [...readParts(wasm.subarray(8), 1)];
const [, code] = readNumber(sections.find(({ id }) => id === CODE_SECTION).content);
const places = placesOf([...readParts(code, 0)].map(({ content }) => content));

const nameOf = (place) => part(Buffer.from(`f${String(place).padStart(6, '0')}`));
const entries = places.flatMap((place, index) => [...number(imported.length + index), ...nameOf(place)]);
const title = Buffer.from(part(Buffer.from('name')));
const names = [CUSTOM_SECTION, ...part([...title, FUNCTION_NAMES, ...part([...number(places.length), ...entries])])];
const others = sections.filter(({ id, content }) => id !== CUSTOM_SECTION || content.indexOf(title) !== 0);
writeFileSync(
  process.argv[2],
  Buffer.concat([wasm.subarray(0, 8), ...others.map(({ whole }) => whole), Buffer.from(names)]),
);
