// Spells a 32-bit float as the shortest decimal that reads back as it. It chooses as `shortest.ts` does, but one word of
// each power is enough, and nothing is left for the processor to guess. `shortenFloat` is the twin.
import { MINUS, ZERO, put } from "../bytes";
import { addressOfPower, log2OfPower } from "../powers";
import { layOut } from "./double";
import { decimalExponentOf } from "./shortest";

const HIDDEN_BIT: u32 = 1 << 23;
const EIGHT_DIGITS: u32 = 100000000;

/** It must be finite. Returns the end of its text, and may write up to 48 bytes in all. */
export function spellFloat(out: u32, value: f32): u32 {
  if (value == 0) return put(out, ZERO);
  const bits = reinterpret<u32>(value);
  const biased = i32((bits << 1) >> 24);
  const fraction = bits & (HIDDEN_BIT - 1);
  const binary = max(biased, 1) - 150;
  const isLopsided = fraction == 0 && biased > 1;
  const decimal = decimalExponentOf(binary, isLopsided);
  let digits = choose(biased == 0 ? fraction : fraction | HIDDEN_BIT, binary, decimal, isLopsided);
  let point = decimal + 8;
  for (; digits < EIGHT_DIGITS / 100; point--) digits *= 10;
  const lacked = u32(digits < EIGHT_DIGITS / 10) + u32(digits < EIGHT_DIGITS);
  digits *= (0x640a01 >> (lacked * 8)) & 0xff;
  store<u8>(out, MINUS);
  return layOut(out + (bits >> 31), digits / EIGHT_DIGITS, u64(digits % EIGHT_DIGITS), point - lacked);
}

/** Up to nine digits, which may end in zeros. */
function choose(significand: u32, binary: i32, decimal: i32, isLopsided: bool): u32 {
  const shift = binary + log2OfPower(-decimal) + 1;
  const address = addressOfPower(-decimal);
  const power = load<u64>(address) + u64(load<u64>(address, 8) != 0);
  const quarters = significand << 2;
  const isOdd = significand & 1;
  const least = scaleToOdd((quarters - 2 + u32(isLopsided)) << shift, power) + isOdd;
  const value = scaleToOdd(quarters << shift, power);
  const most = scaleToOdd((quarters + 2) << shift, power) - isOdd;
  const whole = value >> 2;
  const tens = (whole / 10) * 10;
  const nearest = whole + u32((value & 3) + (whole & 1) > 2);
  const within = min(max(nearest, (least + 3) >> 2), most >> 2);
  return select<u32>(tens, select<u32>(tens + 10, within, (tens + 10) * 4 <= most), least <= tens * 4);
}

function scaleToOdd(factor: u32, power: u64): u32 {
  const product = u64(factor) * (power >> 32) + ((u64(factor) * u64(u32(power))) >> 32);
  return u32(product >> 32) | u32(u32(product) > 1);
}
