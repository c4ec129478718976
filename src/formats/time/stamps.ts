// The times of --stamp, in microseconds since 1970. They rise even if the system's clock is set back.

let latest = 0;

/** No row has a later stamp, and all from now on will. */
export function stampedUntil(): number {
  return (latest = Math.max(latest, Date.now() * 1000));
}

/** Stamps have been given up to this one, perhaps by an earlier run. */
export function noteStamp(microseconds: number): void {
  latest = Math.max(latest, microseconds);
}

export function nextStamp(): string {
  const stamp = (latest = stampedUntil() + 1);
  return new Date(Math.floor(stamp / 1000)).toISOString().replace("Z", `${String(stamp % 1000).padStart(3, "0")}Z`);
}
