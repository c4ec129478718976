// Quantities that change with time, and recordings of them by clocks that are off.

/** A seeded generator of numbers from 0 to 1. */
export function randomOf(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A smooth curve through random points `pace` apart, from -`length` to twice that. Each of `sums` makes it wander more. */
export function curveOf(seed, length, pace, sums = 0) {
  const random = randomOf(seed);
  const points = new Float64Array(Math.ceil((length * 3) / pace) + 4).map(() => random() * 2 - 1);
  for (let pass = 0; pass < sums; pass++) for (let at = 1; at < points.length; at++) points[at] += points[at - 1];
  return (time) => {
    const place = (time + length) / pace;
    const [at, part] = [Math.floor(place), place % 1];
    return (
      (points[at] * (1 - part) ** 2 + points[at + 1] * (1 + 2 * part * (1 - part)) + points[at + 2] * part ** 2) / 2
    );
  };
}

/** `[time, value]` pairs whose times `shift` and `ppm` would put right. */
export function record(
  quantity,
  { length, step, from = 0, shift = 0, ppm = 0, jitter = 0, noise = 0, seed = 1, gaps = [] },
) {
  const random = randomOf(seed + 1000);
  const rows = [];
  for (let time = from; time < from + length; time += step * (1 + jitter * (random() * 2 - 1))) {
    if (gaps.some(([start, end]) => time > start && time < end)) continue;
    const value = quantity(time) + noise * (random() + random() + random() - 1.5) * 2;
    rows.push([from - shift + (time - from) / (1 + ppm / 1e6), value]);
  }
  return rows;
}

export function tableOf(rows, header = "time (s),v") {
  return `${header}\n${rows.map(([time, value]) => `${time.toFixed(6)},${value.toFixed(5)}\n`).join("")}`;
}
