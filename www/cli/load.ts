// `--load FILE`: the snapshot that `serve` and `watch` start from. The file is only read.

import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Instance, SnapshotFile, SnapshotName } from '../engine/load';
import { isRefusal } from '../engine/refusal';
import { Refusal } from './refusal';

const PART_BYTES = 4 << 20;
/** The engine's memory grows in large steps only between slices. */
const FUEL_PER_SLICE = 10_000;

export async function openSnapshot(engine: Instance, path: string): Promise<SnapshotName> {
  let file: SnapshotFile | undefined;
  try {
    const handle = await open(path);
    file = new engine.SnapshotFile(basename(path), (await handle.stat()).size, Date.now());
    for await (const part of handle.createReadStream({ highWaterMark: PART_BYTES })) {
      if (!file.append(part as Uint8Array)) break;
    }
    for (let shown = 0; file.run(FUEL_PER_SLICE);) {
      const percent = Math.floor(100 * file.shareDone());
      if (percent > shown) showProgress(`Loading: ${(shown = percent)}%`);
    }
    showProgress('');
    const { name, keys, expired } = file.summary();
    const count = (number: number) => `${number.toLocaleString('en')} ${number === 1 ? 'key' : 'keys'}`;
    console.log(`Loaded ${count(keys - expired)} from ${path}${expired > 0 ? ` (${count(expired)} had expired)` : ''}`);
    return name;
  } catch (error) {
    showProgress('');
    if (!isRefusal(error) && !(error instanceof Error && 'syscall' in error)) throw error;
    throw new Refusal(`${path} was not loaded: ${error.message}`);
  } finally {
    file?.free();
  }
}

function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}
