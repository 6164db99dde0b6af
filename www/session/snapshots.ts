// Real RDB files. Steps and races name one with `@load`, and only the engine holds its data, until the page closes.

import type { SnapshotName } from '../engine/load';

const LOAD_LINE = /^@load .+ ([\da-f]{16})$/gm;

const SIGNATURE = /^(REDIS\d{4}|VALKEY\d{3})/;

export async function isSnapshot(file: File): Promise<boolean> {
  return /\.rdb$/i.test(file.name) || SIGNATURE.test(await file.slice(0, 9).text());
}

export const loadsSnapshot = (transcript: string): boolean => /^@load /m.test(transcript);

/** In a step or in a race, whose lines are written with a backslash before an `@`. */
export const namesSnapshot = (transcript: string): boolean => /^\\?@load /m.test(transcript);

/** The same steps, on other data. */
export const withSnapshot = (transcript: string, old: SnapshotName, line: string): string =>
  transcript.replace(LOAD_LINE, (whole, checksum) => (checksum === old.checksum ? line : whole));
