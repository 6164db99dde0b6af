// Tells wasm-metadce which of the engine's exports a page can reach: all but those of the JS API and the command line.
// Usage: node page-exports.mjs WASM > GRAPH

import { readFileSync } from 'node:fs';

const NOT_IN_A_PAGE =
  /^(__wbg_)?(engine|check|guard|handshakes|processrace|processsearch|processschedule|remoteplayback|watch[a-z]+)_|^readReplies$/;

const all = WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(process.argv[2])));
const kept = all.filter(({ name }) => !NOT_IN_A_PAGE.test(name));
console.log(JSON.stringify(kept.map(({ name }) => ({ name, export: name, root: true }))));
