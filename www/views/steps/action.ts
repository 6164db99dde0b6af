// What a step of a transcript does, as a reader is told.

import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { ClientLabel } from '../../session/client-labels';
import type { Ask } from '../../session/frame';
import { type EmbedStep, leaverIn } from '../../session/steps/step-kinds';
import type { Catalogue } from '../../text/english';
import { commandsWithLua, lua } from '../parts/lua';
import { nameOf } from '../parts/marks';
import { stepIn, wordStep } from '../servers/steps';

const MOST_CHARACTERS = 5000;

export const clipped = (text: string): string =>
  text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;

/** A step in words, or as it is typed. */
export function stepInWords({ embed }: Catalogue, { kind, name, text }: EmbedStep): string {
  return clipped(kind === 'wait' ? embed.wait(text) : kind === 'file' ? `-- ${name}\n${text.trimEnd()}` : text);
}

/** The same, with its Lua in colour. */
export function stepInColour(text: Catalogue, step: EmbedStep, query: Ask): unknown {
  const words = stepInWords(text, step);
  return guard([words], () => (step.kind === 'file' ? lua(words) : commandsWithLua(query, words)));
}

/** Its client's name and what that does, or else one element of the class `aside`. */
export function renderAction(
  text: Catalogue,
  step: EmbedStep,
  labels: readonly ClientLabel[],
  query: Ask,
): TemplateResult {
  const by = (name: string, action: TemplateResult) =>
    html`<span class="clipped">${nameOf(labels.find((label) => label.name === name) ?? { name })}</span> ${action}`;
  const [words, leaver] = [stepInWords(text, step), leaverIn(step)];
  if (leaver) return by(leaver, html`<span>${text.time.changes.disconnected}</span>`);
  if (step.kind === 'command') return by(step.name, html`<code>${stepInColour(text, step, query)}</code>`);
  if (step.kind === 'wait') return html`<span class="aside">${words}</span>`;
  const serverStep = step.kind === 'directive' && stepIn(words);
  if (serverStep) return html`<span class="aside">${wordStep(text.servers, serverStep)}</span>`;
  const [, verb, name, rate, line] = /^@(repeat|read) (\S+) ([1-9]\d*)\/s(?: "([^"\\]*)")?$/.exec(words) ?? [];
  if (!name) return html`<code class="aside">${stepInColour(text, step, query)}</code>`;
  const pace = text.simulated[verb === 'repeat' ? 'sends' : 'reads'].step(Number(rate));
  return by(name, html`<span><code>${line}</code> <span class="note">${pace}</span></span>`);
}
