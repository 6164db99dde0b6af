// Compiles and runs a one-file Java or Go program, with the clients of pom.xml and go.mod. The step that uses this
// calls `need_java_packages tests/clients` or `need_go_modules tests/clients` first.

import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, delimiter, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const run = promisify(execFile);
const HERE = fileURLToPath(new URL('.', import.meta.url));
const BUILT = join(HERE, 'target');

// These programs are short, so a JVM that starts sooner beats one that runs faster.
const QUICK_JVM = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Xmx256m'];
// On a new machine, Go compiles its standard library too.
const QUICK_GO = ['-gcflags=all=-N -l -dwarf=false', '-ldflags=-w'];

const jars = () => readFileSync(join(BUILT, 'classpath'), 'utf8').trim();

const LANGUAGES = {
  '.java': {
    packages: 'pom.xml',
    compile: (source, folder) =>
      run('javac', [...QUICK_JVM.map((flag) => `-J${flag}`), '-proc:none', '-cp', jars(), '-d', folder, source]),
    command: (source, folder) => [
      'java',
      ...QUICK_JVM,
      '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
      '-cp',
      folder + delimiter + jars(),
      basename(source, '.java'),
    ],
  },
  '.go': {
    packages: 'go.mod',
    // Go takes the clients from the go.mod of the working folder.
    compile: (source, folder) =>
      run('go', ['build', ...QUICK_GO, '-o', join(folder, 'main'), source], {
        cwd: HERE,
        env: { ...process.env, CGO_ENABLED: '0' },
      }),
    command: (source, folder) => [join(folder, 'main')],
  },
};

/** Compiles `file`, a path or a file URL, unless that is done. Gives the words of the command that runs it. */
export async function commandFor(file) {
  const source = file instanceof URL ? fileURLToPath(file) : file;
  const { packages, compile, command } = LANGUAGES[extname(source)];
  const hash = createHash('sha1')
    .update(readFileSync(source))
    .update(readFileSync(join(HERE, packages)));
  const folder = join(BUILT, hash.digest('hex'));
  if (!existsSync(folder)) {
    // Test files run side by side, so the folder appears whole or not at all.
    mkdirSync(BUILT, { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    try {
      await compile(source, draft);
      renameSync(draft, folder);
    } catch (error) {
      rmSync(draft, { recursive: true });
      if (!existsSync(folder)) throw error;
    }
  }
  return command(source, folder);
}

const withPort = (port) => ({ ...process.env, REDIS_PORT: String(port) });

/** Runs a program to its end, with REDIS_PORT set, and gives `{ stdout, stderr }`. It rejects unless the status is 0. */
export async function runProgram(file, port, ...args) {
  const [program, ...words] = await commandFor(file);
  return run(program, [...words, ...args], { env: withPort(port), timeout: 110_000 });
}

/** Starts a program that lasts no longer than the test `t`, with REDIS_PORT set, and gives its process. */
export async function startProgram(t, file, port, ...args) {
  const [program, ...words] = await commandFor(file);
  const child = spawn(program, [...words, ...args], { env: withPort(port), stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => child.kill());
  child.stdout.setEncoding('utf8');
  return child;
}
