// What a cell shows of its column's decimal mark. `src/formats/table/decimals.ts` draws the conclusions.
import { COMMA_SIGN, EITHER_SIGN, GROUPS_SIGN, POINT_SIGN } from "../../src/core/rows/layout";
import { COMMA, POINT, QUOTE, ZERO, byteAt, isDigit, skipDigits } from "../bytes";
import { isDecimal, skipSign } from "../text";

/** The cell is in clean form, so it has quotes if it has a comma. The byte at `end` must not be a digit. */
export function signOf(start: u32, end: u32): u32 {
  if (byteAt(start) == QUOTE) return signOfQuoted(start + 1, end - 1);
  return byteAt(skipDigits(skipSign(start))) == POINT && isDecimal(start, end, POINT) ? POINT_SIGN : 0;
}

function signOfQuoted(start: u32, end: u32): u32 {
  const first = skipSign(start);
  const comma = skipDigits(first);
  if (byteAt(comma) != COMMA) return 0;
  if (isDecimal(start, end, COMMA)) {
    const mayBeThousands = comma - first - 1 < 3 && byteAt(first) != ZERO && end == comma + 4;
    return mayBeThousands && skipDigits(comma + 1) == end ? EITHER_SIGN : COMMA_SIGN;
  }
  let at = comma;
  while (byteAt(at) == COMMA && isDigit(byteAt(at + 1))) at = skipDigits(at + 1);
  if (byteAt(at) == POINT) at = skipDigits(at + 1);
  return comma > first && at == end ? GROUPS_SIGN : 0;
}
