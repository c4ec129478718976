// Turns expressions into closures that each work through a batch of rows, so nothing is ever run as JavaScript. Every
// closure calls each of its operands once for each batch, if need be with no rows, so that those that remember see all.
import { UsageError } from "../errors.js";
import type { Problem } from "../problem.js";
import { parseDuration } from "../time/duration.js";
import { quoted } from "../words.js";
import { compileArithmetic, isArithmetic } from "./arithmetic.js";
import { compileCondition } from "./conditions.js";
import { FUNCTIONS } from "./functions/index.js";
import { wayToNumber } from "./leading-number.js";
import type { Memories } from "./memories.js";
import { type Application, type Expression, fieldsIn, operandsOf } from "./parse.js";
import { Scalar } from "./scalar.js";
import { type FieldNeeds, type Misuse, type Scope, TEXTS } from "./scope.js";
import { compileMatch } from "./text-match.js";
import { BOOLEAN_VALUES, MISSING_VALUE, Value } from "./value.js";
import { VectorPool } from "./vector-pool.js";
import { type Evaluate, reachOf, type Selection, Tag, Vector } from "./vector.js";

export class Compiler {
  /** By their place in the batch, the rows in which something that was read as a boolean is none, with the cause. */
  readonly faults = new Map<number, string>();
  readonly pool = new VectorPool(() => this.vector());
  private readonly warned = { text: new Set<Expression>(), dates: new Set<Expression>() };

  constructor(
    readonly scope: Scope,
    /** Where functions that remember keep what they do. */
    readonly memories?: Memories,
  ) {}

  vector(): Vector {
    return new Vector(this.scope.memory);
  }

  value(node: Expression, needs: FieldNeeds = {}): Evaluate {
    const constant = this.constantOf(node);
    const least = (needs.keeps ?? Tag.MISSING) + 1;
    if (constant) return this.pool.constant(constant, least > Tag.LONG);
    const evaluate = this.compile(node, needs);
    return least > Tag.UNREAD ? evaluate : (rows) => evaluate(rows).settleAll(rows, least);
  }

  /** Its entries may have any tags. */
  private compile(node: Expression, needs: FieldNeeds): Evaluate {
    if (node.kind === "field") return this.scope.field(node.name, needs);
    if (node.kind === "match") return compileMatch(node.pattern, this.value(node.operands[0], TEXTS), this.vector());
    const { kind, name, operands } = node as Application;
    if (kind === "call") return FUNCTIONS[name].compile(operands, this, name);
    return isArithmetic(name) ? compileArithmetic(name, operands, this) : compileCondition(name, operands, this);
  }

  /** Each entry is a number, or is missing, or for a reader of dates may be one. */
  number(node: Expression, needs: FieldNeeds = {}): Evaluate {
    // Texts are passed over here, for which they need not be settled.
    const evaluate = this.value(node, needs.keeps === Tag.LONG ? TEXTS : needs);
    if (this.constantOf(node)?.toValue().isNumeric) return evaluate;
    let out: Vector | undefined;
    return (rows) => {
      const found = evaluate(rows);
      if (!hasText(found, rows)) return found;
      out ??= this.vector();
      for (const index of rows) {
        if (found.isNumericAt(index) || (needs.readsDates && found.dateAt(index))) out.copy(index, found);
        else {
          this.warnOfText(node, found, index);
          out.tags[index] = Tag.MISSING;
        }
      }
      return out;
    };
  }

  /** Each entry is a boolean. What is missing is false. */
  test(node: Expression): Evaluate {
    const evaluate = this.value(node);
    if (node.kind === "match" || (node.kind === "operation" && !isArithmetic(node.name))) return evaluate;
    const subject = node.kind === "field" ? node.name : "a calculation";
    const out = this.vector();
    return (rows) => {
      const found = evaluate(rows);
      if (out.memory.kernel.toTruths(found.address, reachOf(rows), out.address)) return out;
      for (let at = 0; at < rows.length; at++) {
        const index = rows[at];
        const truth = truthAt(found, index);
        if (truth === undefined && !this.faults.has(index))
          this.faults.set(index, `${subject} is ${quoted(found.textAt(index))}, which is not a boolean`);
        out.setBoolean(index, truth === true);
      }
      return out;
    };
  }

  /** Of an argument that must be a constant length of time, in ticks. */
  ticksOf(node: Expression, name: string): bigint {
    if (node.kind === "length" || node.kind === "number")
      return this.scope.scale.clock.ticksOf(parseDuration(node.text));
    throw new UsageError(
      `the last argument of ${name}() must be a length of time`,
      "Give one like 30s, or a number in the times' own unit.",
    );
  }

  /** Whether its values are times of the input, as they came or moved by a length. */
  isTime(node: Expression): boolean {
    if (node.kind === "field") return this.scope.isTime(node.name);
    const times = operandsOf(node).filter((operand) => this.isTime(operand));
    if (node.kind === "call") return FUNCTIONS[node.name].passesOn === true && times.length > 0;
    return (
      node.kind === "operation" &&
      /^[+-]$/.test(node.name) &&
      times.length === 1 &&
      node.operands.some((operand) => this.isLength(operand))
    );
  }

  /** Whether it is a length of time like `30s`, or is made of one, like `n * 30s`. */
  isLength(node: Expression): boolean {
    if (node.kind !== "operation" && node.kind !== "call") return node.kind === "length";
    const isLength = (operand: Expression) => this.isLength(operand);
    if (node.kind === "call" ? FUNCTIONS[node.name].passesOn : node.name === "*") return node.operands.some(isLength);
    if (node.name === "/") return isLength(node.operands[0]) && !isLength(node.operands[1]);
    return /^[+-]$/.test(node.name) && node.operands.every(isLength);
  }

  /** Says what the first field in a part of an expression has made of it. Returns whether that is now said for good. */
  warn(node: Expression, index: number, describe: (subject: string) => Problem, about: Misuse = "text"): boolean {
    if (this.warned[about].has(node)) return true;
    const name = node.kind === "field" ? node.name : fieldsIn(node).at(0);
    const isSaid =
      name === undefined ||
      this.scope.warn(name, index, () => describe(node.kind === "field" ? name : `a value made of ${name}`), about);
    if (isSaid) this.warned[about].add(node);
    return isSaid;
  }

  hasWarnedOfText(node: Expression): boolean {
    return this.warned.text.has(node);
  }

  warnOfText(node: Expression, found: Vector, index: number, outcome = "it counts as empty"): void {
    if (this.warned.text.has(node) || found.isNumericAt(index) || found.settle(index) !== Tag.OTHER) return;
    const { text } = found.values[index];
    if (text === "") return;
    this.warn(node, index, (subject) => {
      const way = node.kind === "field" && !found.values[index].date?.() ? wayToNumber(node.name, text) : undefined;
      return {
        cause: `${subject} is ${quoted(text)}, which is not a number, so ${outcome}`,
        fix: way && `${way.expression} reads it as ${way.digits}.`,
      };
    });
  }

  constantOf(node: Expression): Scalar | undefined {
    const { scale } = this.scope;
    if (node.kind === "text") return Scalar.of(Value.ofText(node.text, scale.readDate));
    if (node.kind === "constant")
      return Scalar.of(node.value === null ? MISSING_VALUE : BOOLEAN_VALUES[Number(node.value)]);
    // A negative literal keeps its digits, as it would not if it were calculated.
    const isNegated = node.kind === "operation" && node.name === "-" && node.operands.length === 1;
    const literal = isNegated ? node.operands[0] : node;
    if (literal.kind === "length") return scale.lengthOf(this.ticksOf(literal, "") * (isNegated ? -1n : 1n));
    return literal.kind === "number" ? Scalar.ofDigits((isNegated ? "-" : "") + literal.text) : undefined;
  }
}

function hasText(vector: Vector, rows: Selection): boolean {
  if (vector.has(Tag.TEXT, 0, reachOf(rows))) return true;
  if (!vector.has(Tag.OTHER, 0, reachOf(rows))) return false;
  const { tags, values } = vector;
  for (let at = 0; at < rows.length; at++) if (tags[rows[at]] === Tag.OTHER && !values[rows[at]].isNumeric) return true;
  return false;
}

function truthAt({ numbers, tags, values }: Vector, index: number): boolean | undefined {
  if (tags[index] >= Tag.OTHER) return tags[index] === Tag.MISSING ? false : values[index].truth;
  return numbers[index] === 1 || (numbers[index] === 0 ? false : undefined);
}
