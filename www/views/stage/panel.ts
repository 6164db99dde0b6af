// One of the stage's views.

import { css, type TemplateResult } from 'lit';
import { nameOf } from '../parts/marks';
import type { ClientId } from '../../engine/load';
import type { Frame } from '../../session/frame';
import { given, View } from '../parts/view';

export class Panel extends View {
  @given frame!: Frame;

  protected nameOf(client: ClientId | null | undefined): TemplateResult {
    return nameOf(this.frame.clientLabels.of(client));
  }
}

/** For a view that fills its place, and lays itself out by its own width. */
export const panelStyles = css`
  :host {
    display: block;
    height: 100%;
    container-type: inline-size;
  }
`;
