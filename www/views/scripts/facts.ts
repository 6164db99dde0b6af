// What the engine says of a file's source, asked once for each version of it.

import type { SourceFacts } from '../../engine/load';
import type { Frame, ScriptFile } from '../../session/frame';

const known = new WeakMap<ScriptFile, SourceFacts>();

export function factsOf(frame: Frame, file: ScriptFile): SourceFacts {
  const facts = known.get(file) ?? frame.query({ type: 'sourceFacts', source: file.source });
  known.set(file, facts);
  return facts;
}

/** The file whose text, as it is now, has that SHA. The open one comes first. */
export function fileWith(frame: Frame, sha: string): ScriptFile | undefined {
  const same = frame.files.filter((file) => factsOf(frame, file).sha === sha);
  return same.find(({ name }) => name === frame.openFile) ?? same[0];
}
