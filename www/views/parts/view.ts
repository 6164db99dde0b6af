// What every part of the page has in common: it is given words and data, and it raises intents.

import { LitElement } from 'lit';
import { property } from 'lit/decorators.js';
import { type Intent, IntentEvent } from '../../session/intent';
import type { Catalogue } from '../../text/english';

/** Marks a property that a parent sets. */
export const given = property({ attribute: false });

export class View extends LitElement {
  @given text!: Catalogue;

  protected raise(intent: Intent): void {
    this.dispatchEvent(new IntentEvent(intent));
  }

  /** Tells the parent view of something that is not for the session. */
  protected tell<Detail>(type: string, detail?: Detail): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

/** Whether an input method owns this key. Safari ends composing before the keydown, leaving only the 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** A field's answer to Enter. It is no form's, because forms never submit in a sandbox. */
export const onEnter = (act: () => void) => (event: KeyboardEvent) => {
  if (event.key === 'Enter' && !isComposing(event)) act();
};
