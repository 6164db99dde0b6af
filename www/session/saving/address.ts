// The address, and which work each entry of the browser's history showed, so that Back and Forward can return to it.

export const addressWith = (hash: string): string => location.href.split('#')[0] + hash;

export const showInAddress = (hash: string): void => replaceEntry(history.state, addressWith(hash));

/** Its key in storage, whether or not it has been saved. */
export const workInHistory = (): string | undefined => (history.state as { resplayWork?: string } | null)?.resplayWork;

export function noteInHistory(key: string): void {
  if (workInHistory() !== key) replaceEntry({ ...history.state, resplayWork: key });
}

function replaceEntry(state: unknown, address?: string): void {
  try {
    history.replaceState(state, '', address);
  } catch {
    // A sandbox denies it. The Share dialog shows the link all the same.
  }
}
