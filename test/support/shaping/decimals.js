// Decimals as whole numbers of 10^-500, which is slow, and fine enough to hold any number of these tests exactly.
const PLACES = 500;
export const ONE = 10n ** BigInt(PLACES);

export function decimalOf(text) {
  const [, sign, whole, fraction, exponent = "0"] = /^([+-]?)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i.exec(text);
  return BigInt(sign + whole + fraction) * 10n ** BigInt(PLACES - fraction.length + Number(exponent));
}

/** With no exponent, and no zeros at the end of its decimals. */
export function spellDecimal(decimal) {
  const digits = String(decimal < 0n ? -decimal : decimal).padStart(PLACES + 1, "0");
  const text = `${digits.slice(0, -PLACES)}.${digits.slice(-PLACES)}`.replace(/\.?0*$/, "");
  return decimal < 0n ? `-${text}` : text;
}

export const doubleOf = (decimal) => Number(`${decimal}e-${PLACES}`);
export const total = (decimals) => decimals.reduce((sum, one) => sum + one, 0n);

/** The value that a double really has, rather than its shortest decimal. */
export function binaryValueOf(double) {
  let halvings = 0n;
  for (; !Number.isInteger(double); halvings++) double *= 2;
  return (BigInt(double) * ONE) / 2n ** halvings;
}
