// The numbers of a fixed size that formats have in common, and how each is spelt from its bytes.
import type { TextWriter } from "./text-writer.js";

export type SpellFixed = (text: TextWriter, view: DataView, at: number, isLittle: boolean) => void;

export interface Fixed {
  size: number;
  spell: SpellFixed;
}

function fixed(size: number, spell: SpellFixed): Fixed {
  return { size, spell };
}

export const NUMBERS = {
  int8: fixed(1, (text, view, at) => {
    text.number(view.getInt8(at));
  }),
  uint8: fixed(1, (text, view, at) => {
    text.number(view.getUint8(at));
  }),
  int16: fixed(2, (text, view, at, isLittle) => {
    text.number(view.getInt16(at, isLittle));
  }),
  uint16: fixed(2, (text, view, at, isLittle) => {
    text.number(view.getUint16(at, isLittle));
  }),
  int32: fixed(4, (text, view, at, isLittle) => {
    text.number(view.getInt32(at, isLittle));
  }),
  uint32: fixed(4, (text, view, at, isLittle) => {
    text.number(view.getUint32(at, isLittle));
  }),
  int64: fixed(8, (text, view, at, isLittle) => {
    text.int64(view.getInt32(isLittle ? at + 4 : at, isLittle), view.getUint32(isLittle ? at : at + 4, isLittle));
  }),
  uint64: fixed(8, (text, view, at, isLittle) => {
    text.int64(view.getUint32(isLittle ? at + 4 : at, isLittle), view.getUint32(isLittle ? at : at + 4, isLittle));
  }),
  float32: fixed(4, (text, view, at, isLittle) => {
    text.float32(view.getFloat32(at, isLittle));
  }),
  float64: fixed(8, (text, view, at, isLittle) => {
    text.number(view.getFloat64(at, isLittle));
  }),
};
