// Asks the browser not to clear this site's storage, as Safari does after seven days without a visit.

/** Firefox puts the question to the user, where other browsers decide in silence. No API tells the two apart. */
const promptsTheUser = (): boolean => navigator.userAgent.includes('Firefox/');

// There is no `navigator.storage` on plain HTTP, and a sandbox rejects its calls.

export async function askToPersist(): Promise<void> {
  await navigator.storage?.persist?.().catch(() => false);
}

export function askQuietlyToPersist(): void {
  if (!promptsTheUser()) void askToPersist();
}

/** Whether it is left to the user to ask. */
export async function awaitsConsent(): Promise<boolean> {
  return promptsTheUser() && (await navigator.storage?.persisted().catch(() => true)) === false;
}
