// The course's files, as the tests read them.

import { readdirSync, readFileSync } from 'node:fs';

export const LESSONS = new URL('../../www/course/lessons/', import.meta.url);
export const FOLDERS = readdirSync(LESSONS).sort();

export const read = (folder, file) => readFileSync(new URL(`${folder}/${file}`, LESSONS), 'utf8');

/** The title and the body of each `## title` section, in a transcript or a text. */
export const sections = (text) =>
  text
    .split(/^## /m)
    .slice(1)
    .map((section) => ({ title: section.split('\n', 1)[0], body: section.slice(section.indexOf('\n') + 1) }));
