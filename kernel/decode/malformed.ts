// The fast path of `JsonScanner.takeMalformed`, for whole lines of NDJSON.
import {
  BAD_ENCODING,
  HAS_MISFITS,
  INVALID_BYTE,
  MALFORMED,
  SCAN_AFTER_RETURN,
  SCAN_AT,
  SCAN_END,
  SCAN_FAULT_SCHEMA,
  SCAN_LINE,
  SCAN_MULTILINE,
  SCAN_OUT,
  SCAN_STYLE,
} from "../../src/core/rows/layout";
import { MISFIT_MARK } from "../../src/core/rows/line-layout";
import { byteAt, copy, isLineEnd } from "../bytes";
import { isBlank } from "../text";
import { closeRow, firstCell } from "./row";

const BYTE_ORDER_MARK_START: u32 = 0xef;

/** Makes a row of the text up to the end of the line. Returns whether it did. */
export function takeMalformedLine(scanner: u32): bool {
  const schema = load<u32>(scanner, SCAN_FAULT_SCHEMA);
  const row = load<u32>(scanner, SCAN_OUT);
  const end = load<u32>(scanner, SCAN_END);
  let start = load<u32>(scanner, SCAN_AT);
  if (!schema || load<i32>(scanner, SCAN_MULTILINE) || byteAt(start) == BYTE_ORDER_MARK_START) return false;
  let status = MALFORMED;
  let at = start;
  for (; at < end && !isLineEnd(byteAt(at)); at++) if (byteAt(at) == INVALID_BYTE) status = BAD_ENCODING;
  if (at == end) return false;
  store<u32>(scanner, at, SCAN_AT);
  store<i32>(scanner, 0, SCAN_AFTER_RETURN);
  if (load<i32>(scanner, SCAN_STYLE) & HAS_MISFITS && byteAt(start) == MISFIT_MARK) start++;
  while (at > start && isBlank(byteAt(at - 1))) at--;
  const out = copy(firstCell(row, 0), start, at - start);
  store<u32>(scanner, closeRow(row, out, schema, load<f64>(scanner, SCAN_LINE), status), SCAN_OUT);
  return true;
}
