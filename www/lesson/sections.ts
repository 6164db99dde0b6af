// Cuts a lesson's transcript at its `## name` comments, and makes the transcripts that a lab is given.

export const LINE_BREAK = /\r\n?|\n/;

export interface Section {
  /** The words of its title, in lower case. */
  title: string[];
  /** The indexes of its title's line, and of the line after its last. */
  start: number;
  end: number;
}

export class Sections {
  readonly text: string;
  readonly all: Section[];
  readonly clients: string[];
  readonly #lines: string[];

  constructor(text: string) {
    this.text = text;
    this.clients = /^\s*@clients (.*)/im.exec(text)?.[1]?.match(/\S+/g) ?? [];
    const lines = (this.#lines = text.split(LINE_BREAK));
    const starts = lines.flatMap((line, index) => (/^\s*## /.test(line) ? [index] : []));
    this.all = starts.map((start, place) => ({
      title: wordsOf(lines[start]?.replace('##', '') ?? ''),
      start,
      end: starts[place + 1] ?? lines.length,
    }));
  }

  named(name: string): Section | undefined {
    return this.all.find(({ title }) => title[0] === name);
  }

  body({ start, end }: Section): string {
    return this.#lines.slice(start + 1, end).join('\n');
  }

  /** The transcript to the end of that section, with the sections before it as its set-up. */
  upTo(section: Section): string {
    return `${this.asSetUp(this.all.slice(0, this.all.indexOf(section)))}\n${this.body(section)}`;
  }

  /** `first` are the first so many sections. Lines keep their numbers, so that an error names the right one. */
  asSetUp(first: Section[]): string {
    const heading = this.#lines.slice(0, this.all[0]?.start);
    const bodies = this.#lines.slice(heading.length + 1, first.at(-1)?.end ?? 0);
    return [...heading, ...(first.length > 0 ? ['@setup', ...bodies, '@end'] : [''])].join('\n');
  }
}

export const isCheck = ({ title }: Section): boolean => title[0] === 'check' || title[0] === 'always';

/** Whether it is a check that only the teacher's copy has. */
export const isHidden = (section: Section): boolean => isCheck(section) && section.title.includes('hidden', 2);

export const wordsOf = (title: string): string[] => title.toLowerCase().match(/\S+/g) ?? [];
