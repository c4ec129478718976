// Expressions, which are evaluated a batch at a time, against a twin that takes one row at a time.
import { expect } from "chai";
import fc from "fast-check";
import { expressionsOf, valueAt } from "../../support/shaping/expressions.js";
import { anyLog } from "../../support/shaping/logs.js";
import { cellOf } from "../../support/shaping/values.js";
import { holdsEveryWay } from "../../support/shaping/ways.js";

const anyExpression = fc.oneof(
  ...[1, 2, 3].map((depth) => expressionsOf(depth, false)).flatMap(({ value, test }) => [value, value, test]),
);
const cases = fc.tuple(anyLog, fc.array(anyExpression, { minLength: 12, maxLength: 12 })).map(([log, expressions]) => ({
  log,
  expressions,
  args: ["select", ...expressions.map(({ text }, place) => `--add=e${place}=${text}`)],
}));

describe("expressions", () => {
  holdsEveryWay("have the values of their twin", 100, cases, ({ log, expressions }, records) => {
    expect(records).to.have.length(log.rows.length);
    expressions.forEach((expression, place) => {
      const wanted = log.rows.map((_, index) => cellOf(valueAt(expression, log.rows, index)));
      expect(records.map((record) => record[`e${place}`])).to.eql(wanted, expression.text);
    });
  });
});
