// Sums of products at every lag, by the fast Fourier transform.

export interface Spectrum {
  real: Float64Array;
  imaginary: Float64Array;
}

export class Correlator {
  private readonly size: number;
  private readonly cosines: Float64Array;
  private readonly sines: Float64Array;

  /** For two series that are together no longer than this. */
  constructor(length: number) {
    const size = (this.size = 2 ** Math.ceil(Math.log2(Math.max(2, length))));
    this.cosines = new Float64Array(size / 2).map((_, index) => Math.cos((2 * Math.PI * index) / size));
    this.sines = new Float64Array(size / 2).map((_, index) => Math.sin((2 * Math.PI * index) / size));
  }

  /** Of a series that begins at the place `start`. NaN counts as zero. */
  spectrumOf(series: Float64Array, start = 0): Spectrum {
    const [real, imaginary] = [new Float64Array(this.size), new Float64Array(this.size)];
    for (let index = 0; index < series.length; index++) real[start + index] = series[index] || 0;
    this.transform(real, imaginary);
    return { real, imaginary };
  }

  /** For each lag from `least` on, the sum of `first[i + lag] * second[i]`. */
  correlate(first: Spectrum, second: Spectrum, least: number, count: number): Float64Array {
    const { size } = this;
    const [real, imaginary] = [new Float64Array(size), new Float64Array(size)];
    // The transform of the conjugate is the inverse, as the result is real.
    for (let at = 0; at < size; at++) {
      real[at] = first.real[at] * second.real[at] + first.imaginary[at] * second.imaginary[at];
      imaginary[at] = first.real[at] * second.imaginary[at] - first.imaginary[at] * second.real[at];
    }
    this.transform(real, imaginary);
    const sums = new Float64Array(count);
    for (let at = 0; at < count; at++) sums[at] = real[(least + at) & (size - 1)] / size;
    return sums;
  }

  private transform(real: Float64Array, imaginary: Float64Array): void {
    const { cosines, sines, size } = this;
    for (let index = 1, reversed = 0; index < size; index++) {
      let bit = size >> 1;
      for (; reversed & bit; bit >>= 1) reversed ^= bit;
      reversed ^= bit;
      if (index >= reversed) continue;
      swap(real, index, reversed);
      swap(imaginary, index, reversed);
    }
    for (let half = 1, stride = size >> 1; half < size; half *= 2, stride >>= 1) {
      for (let start = 0; start < size; start += half * 2) {
        for (let low = start, angle = 0; low < start + half; low++, angle += stride) {
          const high = low + half;
          const turnedReal = real[high] * cosines[angle] + imaginary[high] * sines[angle];
          const turnedImaginary = imaginary[high] * cosines[angle] - real[high] * sines[angle];
          real[high] = real[low] - turnedReal;
          imaginary[high] = imaginary[low] - turnedImaginary;
          real[low] += turnedReal;
          imaginary[low] += turnedImaginary;
        }
      }
    }
  }
}

function swap(values: Float64Array, one: number, other: number): void {
  const held = values[one];
  values[one] = values[other];
  values[other] = held;
}
