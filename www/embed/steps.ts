// The list of steps and its buttons, for a player and the joined labs that it lists.

import { html, nothing, type TemplateResult } from 'lit';
import type { Frame } from '../session/frame';
import type { Catalogue } from '../text/english';
import '../views/steps/steps';
import type { Controls } from '../views/steps/steps';
import type { StepPlayer } from './step-player';

export function renderSteps(
  text: Catalogue,
  frame: Frame,
  player: StepPlayer,
  { showsFiles = false, tools }: { showsFiles?: boolean; tools?: TemplateResult } = {},
): TemplateResult {
  const controls: Controls = {
    isPlaying: player.isPlaying,
    isFinished: player.isFinished,
    isDisabled: player.isHeld,
    setPlaying: (isPlaying) => player.setPlaying(isPlaying),
    step: () => player.press(1),
    startOver: () => player.carryOut({ type: 'reset' }),
  };
  return html`<resplay-steps
    .text=${text}
    .query=${frame.query}
    .steps=${player.listed.flatMap(({ embedSteps }) => embedSteps)}
    .position=${positionOf(player)}
    .labels=${frame.terminals.map(({ label }) => label)}
    .controls=${controls}
    .showsFiles=${showsFiles}
    >${tools ?? nothing}</resplay-steps
  >`;
}

function positionOf({ listed }: StepPlayer): number {
  let sum = 0;
  for (const { position, embedSteps } of listed) {
    sum += position;
    if (position < embedSteps.length) break;
  }
  return sum;
}
