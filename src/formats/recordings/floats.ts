// A 32-bit float as the double whose shortest decimal is also the float's.

/** Up to here, powers of ten are exact doubles. */
const POWERS = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const MOST_DIGITS = 9;
/** A decimal with this many digits or fewer is the only such one that reads back as its float. */
const SURE_DIGITS = 6;

export function shortenFloat(float: number): number {
  const size = Math.abs(float);
  if (!(size >= 1e-13 && size < 1e21)) return size === 0 || !Number.isFinite(size) ? float : shortenSlowly(float);
  const exponent = Math.floor(Math.log10(size));
  for (let places = SURE_DIGITS - 1 - exponent; ; places++) {
    const scaled = places < 0 ? size / POWERS[-places] : size * POWERS[places];
    const below = Math.floor(scaled);
    const isNearerBelow = scaled - below < 0.5 || (scaled - below === 0.5 && below % 2 === 0);
    const nearest = unscale(isNearerBelow ? below : below + 1, places);
    if (Math.fround(nearest) === size) return float < 0 ? -nearest : nearest;
    // Above a power of two, floats lie twice as far apart as below it.
    const above = isNearerBelow ? unscale(below + 1, places) : NaN;
    if (Math.fround(above) === size) return float < 0 ? -above : above;
  }
}

function unscale(digits: number, places: number): number {
  return places < 0 ? digits * POWERS[-places] : digits / POWERS[places];
}

/** Its twin, for any finite float. */
export function shortenSlowly(float: number): number {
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
