// Calls listeners a moment later, so that they may call the server or throw, and keep their place among the replies.

import type * as Public from './public';
import type { Reply } from './reply';

type Detail = Reply | Public.Message<Reply>;
type Delivery = [Recipient, Detail];
export type Listener = (detail?: Detail) => void;

export interface Recipient {
  listener: Listener;
  isStopped: boolean;
}

/** Its `then` does what `queueMicrotask` does, which in Chromium costs more than the rest of a delivery. */
const SETTLED = Promise.resolve();

/** Deliveries with no reply between them share one microtask. These are the ones that the next may join. */
let latest: Delivery[] | undefined;

export function deliverSoon(recipient: Recipient, detail: Detail): void {
  if (latest) return void latest.push([recipient, detail]);
  const deliveries: Delivery[] = [[recipient, detail]];
  latest = deliveries;
  void SETTLED.then(() => {
    if (latest === deliveries) endDeliveries();
    for (const delivery of deliveries) deliver(delivery[0], delivery[1]);
  });
}

/** Call before settling a promise, so that later deliveries come after whatever awaits it. */
export function endDeliveries(): void {
  latest = undefined;
}

function deliver({ listener, isStopped }: Recipient, detail: Detail): void {
  try {
    if (!isStopped) listener(detail);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}
