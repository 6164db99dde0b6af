import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { oldCss } from './scripts/lib/eslint/old-css.mjs';
import { oldScript } from './scripts/lib/eslint/old-script.mjs';

/** The folders of www, and those that each may import. docs/architecture.md draws them. */
const BELOW_VIEWS = ['session', 'text', 'engine'];
const LAYERS = {
  course: ['lesson', 'embed', 'views', ...BELOW_VIEWS],
  page: ['views', ...BELOW_VIEWS],
  embed: ['views', ...BELOW_VIEWS],
  views: BELOW_VIEWS,
  lesson: ['session', 'engine'],
  session: ['engine'],
  text: ['engine'],
  cli: ['lesson', 'text', 'api', 'engine'],
  api: ['engine'],
  engine: [],
};

/** What lives in the engine's memory, or makes something that does. */
const LIVE = ['instantiate', 'Instance', 'Lab', 'Debugger', 'RaceSearch', 'Export', 'Grading', 'EmbedSteps', 'Session'];
const PLAIN_DATA_ONLY = ['views', 'course', 'text'];
const live = { regex: '/(engine/load|session/session)$', importNames: LIVE, message: 'Only plain data comes here.' };

/** An import leaves its folder by as many `../` as the file is deep. */
const layerRules = Object.entries(LAYERS).flatMap(([folder, below]) =>
  [1, 2, 3].map((depth) => {
    const regex = `^(\\.\\./){${depth}}(?!(${['\\.\\.', ...below].join('|')})/)`;
    const message = `www/${folder} may import only: ${below.join(', ') || 'itself'}.`;
    const patterns = [{ regex, message }, ...(PLAIN_DATA_ONLY.includes(folder) ? [live] : [])];
    return {
      files: [`www/${folder}/${'*/'.repeat(depth - 1)}*.ts`],
      rules: { 'no-restricted-imports': ['error', { patterns }] },
    };
  }),
);

/** A browser that ignores these still shows a page that works. */
const OPTIONAL_CSS = [
  'content-visibility',
  'cursor',
  'overflow-anchor',
  'resize',
  'scrollbar-width',
  'zoom',
  ':selection',
  ':-moz-range-thumb',
  ':-webkit-slider-thumb',
];

export default defineConfig(
  globalIgnores(['dist', 'target', 'www/engine/generated']),
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['www/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    // Lit calls an event listener with its element as `this`.
    rules: { '@typescript-eslint/unbound-method': 'off' },
  },
  layerRules,
  {
    files: ['www/**/*.ts'],
    ignores: ['www/cli/**', 'www/api/{sockets,loopback}.ts'],
    plugins: { browsers: { rules: { script: oldScript, css: oldCss } } },
    rules: { 'browsers/script': 'error', 'browsers/css': ['error', { optional: OPTIONAL_CSS }] },
  },
  {
    files: ['www/session/recap/**', 'www/session/{view-state,client-labels,scrollback}.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: 'PrivateIdentifier', message: 'Rewinding copies this, and cannot see #names. Use `private`.' },
      ],
    },
  },
);
