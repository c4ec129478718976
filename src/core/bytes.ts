/**
 * To or from shared memory, `set` and `copy` go a byte at a time unless both sides are aligned. `fill` does not, but costs
 * more to call.
 */
export function copyBytes(source: Uint8Array, target: Buffer, offset: number): void {
  if (source.length < 256) target.set(source, offset);
  else target.fill(source, offset, offset + source.length);
}
