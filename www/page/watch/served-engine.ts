// Takes the place of `engine/inlined.ts` in `watch.js`. The page replays what the server ran, so it needs the very same build.

export const engineWasm = async (): Promise<ArrayBuffer> => (await fetch('engine.wasm')).arrayBuffer();
