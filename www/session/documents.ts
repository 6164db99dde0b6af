// Script files and races. They have no place in time: no seek, undo, reset or change of branch touches them.

import type {
  Documents as WrittenDocuments,
  OpenedScript,
  Race,
  ScriptFile as WrittenFile,
  ScriptOrigin,
} from '../engine/load';
import type { NewFile, ScriptFile } from './frame';
import type { StoredDocuments } from './stored-work';

let lastId = 0;

const inputsOf = ({ keys, argv }: OpenedScript | ScriptFile): string => `${keys.trim()}\n${argv.trim()}`;

const isSameRace = (a: Race, b: Race): boolean => {
  const parts = ({ servers: s, setup, programs, claim, condition }: Race) =>
    JSON.stringify([
      s && [s.count, s.isReplicated, s.faults, s.mayCrash, s.mayRestart],
      setup,
      programs.map(({ clients, source }) => [clients, source]),
      claim,
      condition,
    ]);
  return parts(a) === parts(b);
};

export class Documents {
  files: readonly ScriptFile[] = [];
  openFile: string | undefined;
  /** The user's own. The last is the latest to have been open. */
  races: readonly Race[];
  /** It is shown in front of the user's own, and becomes one of them at its first edit. */
  exampleRace: Race | undefined;
  /** What an embed's transcript last gave under each name. Any other text there is the reader's. */
  readonly #given = new Map<string, string>();
  /** The KEYS and ARGV that opening a script gave each file, by its id. Any others there are the user's. */
  readonly #openedWith = new Map<number, string>();

  constructor({ files, openFile, races, exampleRace }: StoredDocuments | (WrittenDocuments & { exampleRace?: never })) {
    for (const file of files) this.#append(file);
    this.openFile = this.#named(openFile)?.name ?? this.files[0]?.name;
    this.races = races;
    this.exampleRace = exampleRace;
  }

  get race(): Race | undefined {
    return this.exampleRace ?? this.races.at(-1);
  }

  get sources(): Map<string, string> {
    return new Map(this.files.map(({ name, source }) => [name, source]));
  }

  get stored(): StoredDocuments {
    const { openFile, exampleRace } = this;
    const files = this.files.map(({ name, source, keys, argv, breakpoints }) => ({
      name,
      source,
      keys,
      argv,
      breakpoints,
    }));
    return { files, openFile, races: [...this.races], exampleRace };
  }

  /** As a transcript holds them. */
  get written(): WrittenDocuments {
    const { files, openFile, races, exampleRace } = this.stored;
    return { files, openFile: openFile ?? null, races: exampleRace ? [...races, exampleRace] : races };
  }

  /** Never replaces a file: where the name is taken by other text, the newcomer's gets a number. */
  addFile(file?: NewFile): void {
    if (!file) this.openFile = this.#append({ name: this.#numbered('script.lua', 1), source: '' });
    else this.openFile = this.#named(file.name)?.source === file.source ? file.name : this.#append(file);
  }

  /** Uses a file that has this text, unless that would write over KEYS or ARGV that the user filled in. */
  openScript(script: OpenedScript, origin: ScriptOrigin): ScriptFile | undefined {
    const { source, keys, argv } = script;
    const twins = this.files.filter((file) => file.source === source);
    const takesAnyInputs = origin.type === 'cache' && !keys && !argv;
    const same = twins.find((file) => takesAnyInputs || inputsOf(file) === inputsOf(script));
    const free = twins.find((file) => !inputsOf(file).trim() || inputsOf(file) === this.#openedWith.get(file.id));
    this.openFile = (same ?? free)?.name ?? this.#append({ name: twins[0]?.name ?? 'eval.lua', source });
    if (!same) this.editFile(this.openFile, { keys, argv });
    const file = this.#named(this.openFile);
    if (file && !same) this.#openedWith.set(file.id, inputsOf(file));
    return file;
  }

  editFile(name: string, change: Partial<WrittenFile>): void {
    this.files = this.files.map((file) => (file.name === name ? { ...file, ...change } : file));
  }

  /** Returns false if the new name is taken. */
  renameFile(name: string, to: string): boolean {
    if (this.#named(to)) return false;
    this.editFile(name, { name: to });
    this.openFile = to;
    return true;
  }

  removeFile(name: string): void {
    this.files = this.files.filter((file) => file.name !== name);
    this.openFile = this.#named(this.openFile)?.name ?? this.files.at(-1)?.name;
  }

  /** A step of an embed needs this text under this name. What the reader made of the file stays beside it. */
  receiveFile(file: NewFile): void {
    const { name, source } = file;
    const old = this.#named(name);
    if (this.#given.get(name) === source) return;
    if (old && old.source !== source && old.source !== this.#given.get(name)) this.#append(old);
    if (old) this.editFile(name, { source });
    else this.#append(file);
    this.#given.set(name, source);
    this.openFile ??= name;
  }

  /** A step of an embed removes a file, unless the reader has changed it. */
  withdrawFile(name: string): void {
    if (this.#named(name)?.source === this.#given.get(name)) this.removeFile(name);
    this.#given.delete(name);
  }

  /** Sending an example as one EVAL is still looking at it. */
  editRace(race: Race): void {
    const { exampleRace, races } = this;
    if (exampleRace && isSameRace(exampleRace, race)) this.exampleRace = race;
    else [this.races, this.exampleRace] = [[...(exampleRace ? races : races.slice(0, -1)), race], undefined];
  }

  openRace(race: Race): void {
    this.deleteRace(race);
    [this.races, this.exampleRace] = [[...this.races, race], undefined];
  }

  deleteRace(race: Race): void {
    this.races = this.races.filter((other) => other !== race);
  }

  /** Adds the files and races that are not here yet, and leaves open what is. */
  takeIn({ files, races }: Documents): void {
    for (const file of files) {
      const twin = this.files.find(({ source }) => source === file.source);
      if (!twin) this.#append(file);
      else if (!twin.keys && !twin.argv) this.editFile(twin.name, { keys: file.keys, argv: file.argv });
    }
    this.openFile ??= this.files[0]?.name;
    this.races = [...races.filter((race) => !this.races.some((own) => isSameRace(own, race))), ...this.races];
  }

  #named(name: string | null | undefined): ScriptFile | undefined {
    return this.files.find((file) => file.name === name);
  }

  #numbered(name: string, from: number): string {
    for (let number = from; ; number++) {
      const numbered = name.replace(/(\.[^.]*)?$/, (ending) => number + ending);
      if (!this.#named(numbered)) return numbered;
    }
  }

  /** Returns the name that it got. */
  #append(file: NewFile): string {
    const name = this.#named(file.name) ? this.#numbered(file.name, 2) : file.name;
    this.files = [...this.files, { keys: '', argv: '', breakpoints: [], ...file, name, id: ++lastId }];
    return name;
  }
}
