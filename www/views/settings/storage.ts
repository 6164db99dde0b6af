// Preferences in the browser's storage. The page works without them, so a failure is not reported.

export function recall(key: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(localStorage.getItem(key) ?? 'null') as object | null) };
  } catch {
    // Denied or damaged storage is as good as none.
    return {};
  }
}

export function remember(key: string, preferences: object): void {
  try {
    localStorage.setItem(key, JSON.stringify(preferences));
  } catch {
    // Where storage is denied, the choice lasts until the page is closed.
  }
}
