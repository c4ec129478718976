// A 32-bit float as the double whose shortest decimal is also the float's. It is the twin of `kernel/encode/float.ts`.

const MOST_DIGITS = 9;

export function shortenFloat(float: number): number {
  if (float === 0 || !Number.isFinite(float)) return float;
  for (let digits = 1; ; digits++) {
    const [mantissa, exponent] = Math.abs(float)
      .toExponential(digits - 1)
      .replace(".", "")
      .split("e");
    const [nearest, below, above] = [0, -1, 1].map((step) =>
      Number(`${Number(mantissa) + step}e${Number(exponent) - digits + 1}`),
    );
    const isTie =
      Number(mantissa) % 2 === 1 &&
      Number(`${Number(mantissa) - 0.5}e${Number(exponent) - digits + 1}`) === Math.abs(float);
    const found = [isTie ? below : nearest, nearest, above].find((one) => Math.fround(one) === Math.abs(float));
    if (found !== undefined || digits === MOST_DIGITS) return Math.sign(float) * (found ?? nearest);
  }
}
