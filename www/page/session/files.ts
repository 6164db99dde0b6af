// The editor's script files, kept in step with those that `redis-cli --eval` reads.

import type { Driver } from './driver';
import type { ScriptFile } from './frame';

export class Files {
  all: ScriptFile[] = [];
  open: string | undefined;
  readonly #driver: Driver;

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  #find(name: string): ScriptFile | undefined {
    return this.all.find((file) => file.name === name);
  }

  /** Opens the file of that name. One that is already there keeps its edits. */
  provide(file: ScriptFile): void {
    this.open = file.name;
    if (!this.#find(file.name)) this.all = [...this.all, file];
    this.write(this.#find(file.name) ?? file);
  }

  add(): void {
    let number = 1;
    while (this.#find(`script${number}.lua`)) number++;
    this.provide({ name: `script${number}.lua`, source: '' });
  }

  write(file: ScriptFile, replacing = file.name): void {
    this.#driver.act((lab) => lab.setFile(file.name, file.source));
    this.all = this.all.map((old) => (old.name === replacing ? file : old));
  }

  /** Returns false if the new name is taken. */
  rename(name: string, to: string): boolean {
    const file = this.#find(name);
    if (!file || this.#find(to)) return false;
    this.write({ name: to, source: file.source }, name);
    this.#driver.act((lab) => lab.removeFile(name));
    this.open = to;
    return true;
  }

  remove(name: string): void {
    this.#driver.act((lab) => lab.removeFile(name));
    this.all = this.all.filter((file) => file.name !== name);
    this.open = this.all.at(-1)?.name;
  }
}
