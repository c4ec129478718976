// Sums over series in which NaN stands for what is unknown.

/** Below this share of its mean square, a series' variance is only the rounding of doubles. */
const LEAST_VARIANCE = 1e-10;

export function sumOf(count: number, termAt: (index: number) => number): number {
  let sum = 0;
  for (let index = 0; index < count; index++) sum += termAt(index) || 0;
  return sum;
}

export function dot(one: Float64Array, other: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < one.length; index++) sum += one[index] * other[index] || 0;
  return sum;
}

/** The dot product of each stretch of this length. */
export function byWindow(one: Float64Array, other: Float64Array, count: number): Float64Array {
  return new Float64Array(one.length / count).map((_, window) => {
    const [start, end] = [window * count, (window + 1) * count];
    return dot(one.subarray(start, end), other.subarray(start, end));
  });
}

export function medianOf(values: readonly number[]): number {
  return values.toSorted((one, other) => one - other)[values.length >> 1];
}

export function countKnown(series: Float64Array): number {
  return sumOf(series.length, (index) => Number(!Number.isNaN(series[index])));
}

/** The variance is zero if the series is constant or unknown. */
export function momentsOf(series: Float64Array): { mean: number; variance: number } {
  const count = countKnown(series);
  const mean = sumOf(series.length, (index) => series[index]) / count;
  const variance = sumOf(series.length, (index) => (series[index] - mean) ** 2) / count;
  return { mean, variance: variance > mean ** 2 * LEAST_VARIANCE ? variance : 0 };
}

/** With a mean of 0 and a variance of 1, which takes out a signal's offset and gain. */
export function standardised(series: Float64Array): Float64Array {
  const { mean, variance } = momentsOf(series);
  const deviation = Math.sqrt(variance) || NaN;
  return series.map((value) => (value - mean) / deviation);
}

/** The series where the other is known too. */
export function sharedWith(series: Float64Array, other: Float64Array): Float64Array {
  return series.map((value, index) => (Number.isNaN(other[index]) ? NaN : value));
}
