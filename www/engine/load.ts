// Loads the engine. Its wasm is inside the bundle, so that no request can fail or be forbidden.

import type * as Glue from './generated/exports';
import { createGlue } from './generated/glue';
import { engineWasm } from './inlined';

export type * from './generated/exports';

/** The classes and enums that `engine/wasm` exports, bound to one instance's memory. */
export type Instance = Omit<typeof Glue, 'default' | 'initSync'> & { memory: WebAssembly.Memory };

let compiled: Promise<WebAssembly.Module> | undefined;

/** Instances share only their compiled code, so a trap in one leaves the others whole. */
export async function instantiate(): Promise<Instance> {
  const module = await (compiled ??= engineWasm().then((wasm) => WebAssembly.compile(wasm)));
  const glue = createGlue();
  const { memory } = await glue({ module_or_path: module });
  return { ...glue, memory };
}
