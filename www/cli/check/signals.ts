// Lets work tidy up before Ctrl-C or a kill ends the process.

import { constants } from 'node:os';
import { Refusal } from '../refusal';

const SIGNALS = ['SIGHUP', 'SIGINT', 'SIGTERM'] as const;
/** Under npx, one Ctrl-C arrives twice. */
const ECHO_MILLIS = 1000;

/** At a signal, `stop` is aborted, and the process ends once `work` has. A later signal ends it at once. */
export async function delayingSignals<T>(work: (stop: AbortSignal) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  let status: number | undefined;
  const stopListening = () => SIGNALS.forEach((signal) => process.off(signal, onSignal));
  const onSignal = (signal: NodeJS.Signals) => {
    if (status) return;
    status = 128 + constants.signals[signal];
    console.error('resplay: stopped, and tidying up');
    setTimeout(stopListening, ECHO_MILLIS);
    stop.abort();
  };
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    return await work(stop.signal);
  } catch (error) {
    if (status && error instanceof Refusal) console.error(`resplay: ${error.message}`);
    throw error;
  } finally {
    stopListening();
    if (status) process.exit(status);
  }
}
