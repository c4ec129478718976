/** To or from shared memory, `set` and `copy` go a byte at a time unless both sides are aligned. `fill` does not. */
export function copyBytes(source: Uint8Array, target: Buffer, offset: number): void {
  if (source.length > 0) target.fill(source, offset, offset + source.length);
}
