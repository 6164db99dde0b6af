// The editor's script files.

import type { Lab } from '../../engine/load';
import type { ScriptFile } from './frame';

export class Files {
  all: ScriptFile[] = [];
  open: string | undefined;
  #handedOver: ScriptFile[] = [];

  #has(name: string): boolean {
    return this.all.some((file) => file.name === name);
  }

  /** Opens the file of that name. One that is already there keeps its edits. */
  provide(file: ScriptFile): void {
    this.open = file.name;
    if (!this.#has(file.name)) this.all = [...this.all, file];
  }

  /** Never replaces a file: where the name is taken by other text, the newcomer's gets a number. */
  add(file?: ScriptFile): void {
    const { name, source } = file ?? { name: 'script.lua', source: '' };
    const numbered = (number: number) => name.replace(/(\.[^.]*)?$/, (ending) => number + ending);
    if (file && this.all.every((old) => old.name !== name || old.source === source)) return this.provide(file);
    let number = file ? 2 : 1;
    while (this.#has(numbered(number))) number++;
    this.provide({ name: numbered(number), source });
  }

  edit(name: string, change: Partial<ScriptFile>): void {
    this.all = this.all.map((file) => (file.name === name ? { ...file, ...change } : file));
  }

  /** Returns false if the new name is taken. */
  rename(name: string, to: string): boolean {
    if (this.#has(to)) return false;
    this.edit(name, { name: to });
    this.open = to;
    return true;
  }

  remove(name: string): void {
    this.all = this.all.filter((file) => file.name !== name);
    this.open = this.all.at(-1)?.name;
  }

  /** Shows the files that another lab has, apart from edits that no lab was given yet. */
  followEdited(lab: Lab): void {
    const edited = this.all.filter((file) => !this.#handedOver.includes(file));
    const removed = this.#handedOver.filter(({ name }) => !this.#has(name));
    const isUntouched = ({ name }: ScriptFile) => ![...edited, ...removed].some((file) => file.name === name);
    this.stayFor(lab);
    this.show([...this.#handedOver.filter(isUntouched), ...edited]);
  }

  /** Shows just the files that another lab has. */
  follow(lab: Lab): void {
    this.stayFor(lab);
    this.show(this.#handedOver);
  }

  /** The files stay as they are, and another lab will be given what it lacks. */
  stayFor(lab: Lab): void {
    this.#handedOver = lab
      .files()
      .map(([name, source]) => this.all.find((it) => it.name === name && it.source === source) ?? { name, source });
  }

  show(files: ScriptFile[]): void {
    const place = (file: ScriptFile) => this.all.findIndex(({ name }) => name === file.name) + 1 || files.length + 1;
    this.all = [...files].sort((a, b) => place(a) - place(b));
    if (this.open === undefined || !this.#has(this.open)) this.open = this.all[0]?.name;
  }

  /** What the lab has not been given yet. A file with no source was removed. */
  get changes(): { name: string; source?: string }[] {
    const removed = this.#handedOver.filter(({ name }) => !this.#has(name)).map(({ name }) => ({ name }));
    return [...removed, ...this.all.filter((file) => !this.#handedOver.includes(file))];
  }

  /** Done before a command and not at each keystroke, because the lab's transcript keeps every version it is given. */
  handOver(lab: Lab): void {
    for (const { name, source } of this.changes) {
      if (source === undefined) lab.removeFile(name);
      else lab.setFile(name, source);
    }
    this.#handedOver = this.all;
  }
}
