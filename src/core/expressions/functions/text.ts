import { CONTAINS, ENDS_WITH, STARTS_WITH } from "../layout.js";
import { TEXTS } from "../scope.js";
import { TextSearch } from "../text-search.js";
import { Kind, Value } from "../value.js";
import { reachOf, Tag, Vector } from "../vector.js";
import { byRow, type FunctionDefinition, type FunctionTable } from "./definition.js";

/** For the texts of one batch. Those that do not fit are changed one by one. */
const RECASED_BYTES = 2 << 20;

/** A boolean of a table is text, and stays one. */
function changed({ text, truth }: Value, change: (text: string) => string): Value {
  return Object.assign(Value.ofText(change(text)), { truth });
}

function recased(help: string, toUpper: boolean): FunctionDefinition {
  const change = (text: string) => (toUpper ? text.toUpperCase() : text.toLowerCase());
  const compile: FunctionDefinition["compile"] = ([x], compiler) => {
    const { memory } = compiler.scope;
    const evaluate = compiler.value(x, TEXTS);
    const room = memory.allocate(RECASED_BYTES);
    let found: Vector;
    const out: Vector = new Vector(memory, (index) => {
      const isText = found.settle(index) === Tag.OTHER && found.values[index].kind === Kind.TEXT;
      if (isText) out.setValue(index, found.values[index].derive(change, changed));
      else out.copy(index, found);
    });
    return (rows) => {
      found = evaluate(rows);
      memory.kernel.recase(found.address, reachOf(rows), Number(toUpper), room.start, room.end, out.address);
      return out.settleAll(rows, Tag.UNREAD);
    };
  };
  return { parameters: ["x"], help, compile };
}

function search(help: string, way: number, finds: (text: string, part: string) => boolean): FunctionDefinition {
  const compile: FunctionDefinition["compile"] = (operands, compiler) => {
    const evaluators = operands.map((operand) => compiler.value(operand, TEXTS));
    const [, part] = operands;
    if (part.kind !== "text")
      return byRow(compiler, evaluators, (args, index, out) => {
        out.setBoolean(index, finds(args[0].textAt(index), args[1].textAt(index)));
      });
    const out = compiler.vector();
    const quick = new TextSearch(out.memory, way, [part.text]);
    return (rows) => {
      const found = evaluators[0](rows);
      out.tags.fill(Tag.UNREAD, 0, reachOf(rows));
      quick.run(found, reachOf(rows), true, out);
      out.forEachUnread(rows, (index) => {
        if (found.tags[index] === Tag.MISSING) out.tags[index] = Tag.MISSING;
        else out.setBoolean(index, finds(found.textAt(index), part.text));
      });
      return out;
    };
  };
  return { parameters: ["x", "part"], help, compile };
}

export const TEXT_FUNCTIONS: FunctionTable = {
  lower: recased("x in small letters", false),
  upper: recased("x in capitals", true),
  contains: search("whether the part is anywhere in x", CONTAINS, (text, part) => text.includes(part)),
  starts_with: search("whether x begins with the part", STARTS_WITH, (text, part) => text.startsWith(part)),
  ends_with: search("whether x ends with the part", ENDS_WITH, (text, part) => text.endsWith(part)),
};
