// Scripts of the kinds that people write. Each starts with the reply that Redis 8.8 gives on an empty server.

import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = new URL('ordinary-scripts/', import.meta.url);

export const ORDINARY_SCRIPTS = readdirSync(FOLDER).map((file) => {
  const source = readFileSync(new URL(file, FOLDER), 'utf8');
  return { name: file.replace('.lua', ''), source, reply: /^-- Redis replies: (.+)/.exec(source)[1] };
});
