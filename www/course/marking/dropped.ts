// The files that are dropped on the page, with those inside any folder.

export interface Dropped {
  file: File;
  /** From the folder that was dropped, if there is one. */
  path: string;
}

export const loose = (files: File[]): Dropped[] => files.map((file) => ({ file, path: file.name }));

async function filesAt(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.name.startsWith('.')) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const [reader, found] = [(entry as FileSystemDirectoryEntry).createReader(), [] as Dropped[]];
  for (;;) {
    // A folder's entries come some at a time.
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found;
    found.push(...(await Promise.all(entries.map(filesAt))).flat());
  }
}

/** The part of Chromium's own API that is used here. */
interface Handle {
  name: string;
  getFile(): Promise<File>;
  values?(): AsyncIterable<Handle>;
}

async function filesOf(handle: Handle, path = handle.name): Promise<Dropped[]> {
  if (handle.name.startsWith('.')) return [];
  if (!handle.values) return [{ file: await handle.getFile(), path }];
  const found: Dropped[] = [];
  for await (const inner of handle.values()) found.push(...(await filesOf(inner, `${path}/${inner.name}`)));
  return found;
}

/** Whether they may be homework, and so are not for the editor. */
export const mayBeHomework = ({ items, files }: DataTransfer): boolean =>
  [...files].some(({ name }) => /\.json$/i.test(name)) || [...items].some((it) => it.webkitGetAsEntry()?.isDirectory);

/** Call during the event, after which the browser takes its items back. */
export async function droppedIn({ items }: DataTransfer): Promise<Dropped[]> {
  const found = [...items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    const itself = loose(file ? [file] : []);
    if (!entry?.isDirectory) return itself;
    // Chromium refuses a folder's entries to a page that was opened from a file.
    const chromium = item as { getAsFileSystemHandle?(): Promise<Handle> };
    const handle = location.protocol === 'file:' ? chromium.getAsFileSystemHandle?.() : undefined;
    // The table then says that the folder cannot be read.
    return (handle?.then(filesOf) ?? filesAt(entry)).catch(() => itself);
  });
  const inOrder = new Intl.Collator('en', { numeric: true });
  return (await Promise.all(found)).flatMap((files) => files.sort((a, b) => inOrder.compare(a.path, b.path)));
}
