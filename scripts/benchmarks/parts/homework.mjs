// Measures `resplay grade` on a class in which everyone has answered every lesson of the course.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { classOf } from '../../../tests/course/hand-ins.js';

const STUDENTS = 30;
const GOAL_SECONDS = 20;

const [students, folder] = [classOf(STUDENTS), mkdtempSync(join(tmpdir(), 'resplay-class-'))];
try {
  for (const [at, { text }] of students.entries()) writeFileSync(join(folder, `${at}.json`), text);
  const began = performance.now();
  const csv = execFileSync(process.execPath, ['dist/cli.mjs', 'grade', '--csv', folder], { encoding: 'utf8' });
  const seconds = (performance.now() - began) / 1000;
  const rows = csv.trimEnd().split('\n').slice(1);
  assert.deepEqual(
    rows.map((row) => row.split(',').slice(0, 4)),
    students.flatMap(({ rows }) => rows),
  );
  console.log(`${STUDENTS} students with ${rows.length / STUDENTS} answers each are marked in ${seconds.toFixed(1)} s`);
  console.log(`The goal is ${GOAL_SECONDS} s: ${seconds <= GOAL_SECONDS ? 'met' : 'MISSED'}`);
} finally {
  rmSync(folder, { recursive: true });
}
