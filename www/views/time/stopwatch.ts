/** As on a stopwatch: `01:05`, or `2:01:05` from the first hour on. */
export function stopwatch(millis: number): string {
  const seconds = Math.floor(millis / 1000);
  const hours = Math.floor(seconds / 3600);
  const rest = [Math.floor(seconds / 60) % 60, seconds % 60].map((part) => String(part).padStart(2, '0')).join(':');
  return hours > 0 ? `${hours}:${rest}` : rest;
}

/** With the milliseconds, if there are any: `00:00.250`. */
export const exactStopwatch = (millis: number): string =>
  stopwatch(millis) + (millis % 1000 ? `.${String(millis % 1000).padStart(3, '0')}` : '');
