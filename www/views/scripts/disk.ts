// Reads a Lua file that the user picked.

import type { NewFile } from '../../session/frame';

/** The editor compiles a file whenever typing pauses, and cannot slice that. */
export const MOST_KILOBYTES = 512;

export type TranscriptReplay = { file: NewFile; hadBom: boolean } | { refusal: 'tooLarge' | 'notText' | 'unreadable' };

/** Every byte stays, CR too, so that the SHA is that of the file. Only a BOM goes: Redis would not compile it. */
export async function readScript(picked: File): Promise<TranscriptReplay> {
  if (picked.size > MOST_KILOBYTES * 1024) return { refusal: 'tooLarge' };
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await picked.arrayBuffer());
    if (text.includes('\0')) return { refusal: 'notText' };
    const source = text.replace(/^\uFEFF/, '');
    return { file: { name: picked.name, source }, hadBom: source !== text };
  } catch (error) {
    return { refusal: error instanceof TypeError ? 'notText' : 'unreadable' };
  }
}
