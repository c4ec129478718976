import { Kind, Value } from "../value.js";
import { byRow, type FunctionDefinition, type FunctionTable } from "./definition.js";

/** A boolean of a table is text, and stays one. */
function changed({ text, truth }: Value, change: (text: string) => string): Value {
  return Object.assign(Value.ofText(change(text)), { truth });
}

function recased(help: string, change: (text: string) => string): FunctionDefinition {
  return {
    parameters: ["x"],
    help,
    compile: ([x], compiler) =>
      byRow(compiler, [compiler.value(x)], ([found], index, out) => {
        const value = found.valueAt(index);
        if (value.kind !== Kind.TEXT) out.copy(index, found);
        else out.setValue(index, value.derive(change, changed));
      }),
  };
}

function search(help: string, finds: (text: string, part: string) => boolean): FunctionDefinition {
  return {
    parameters: ["x", "part"],
    help,
    compile: (operands, compiler) =>
      byRow(
        compiler,
        operands.map((operand) => compiler.value(operand)),
        ([text, part], index, out) => {
          out.setBoolean(index, finds(text.textAt(index), part.textAt(index)));
        },
      ),
  };
}

export const TEXT_FUNCTIONS: FunctionTable = {
  lower: recased("x in small letters", (text) => text.toLowerCase()),
  upper: recased("x in capitals", (text) => text.toUpperCase()),
  contains: search("whether the part is anywhere in x", (text, part) => text.includes(part)),
  starts_with: search("whether x begins with the part", (text, part) => text.startsWith(part)),
  ends_with: search("whether x ends with the part", (text, part) => text.endsWith(part)),
};
