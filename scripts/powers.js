// A transform for the AssemblyScript compiler, which gives the kernel the table that `kernel/powers.ts` describes.
const [LEAST, MOST] = [-342, 324];

/** The first 128 bits of 10^exponent, rounded up. */
function significandOf(exponent) {
  const power = 10n ** BigInt(Math.abs(exponent));
  const bits = BigInt(power.toString(2).length);
  const [dividend, divisor] = exponent < 0 ? [1n << (bits + 127n), power] : [power << 128n, 1n << bits];
  return (dividend + divisor - 1n) / divisor;
}

export default class Powers {
  afterParse(parser) {
    const significands = Array.from({ length: MOST - LEAST + 1 }, (_, index) => significandOf(LEAST + index));
    const words = significands.flatMap((bits) => [bits >> 64n, BigInt.asUintN(64, bits)]);
    const source = `
      @lazy export const LEAST_POWER_OF_TEN: i32 = ${LEAST};
      @lazy export const POWERS_OF_TEN: usize = memory.data<u64>([${words.map((word) => `0x${word.toString(16)}`)}], 16);`;
    parser.parseFile(source, "~lib/powers-of-ten.ts", false);
  }
}
