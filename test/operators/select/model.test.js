// Select with the functions that remember, against a model that looks back through all the rows instead.
import { expect } from "chai";
import fc from "fast-check";
import { expressionsOf, valueAt } from "../../support/shaping/expressions.js";
import { accountsOf, anyLog, anyOptions, flagsOf, inOrder } from "../../support/shaping/logs.js";
import { cellOf } from "../../support/shaping/values.js";
import { holdsEveryWay } from "../../support/shaping/ways.js";

const [shallow, deep] = [1, 2].map((depth) => expressionsOf(depth, true));
const additions = fc.tuple(
  ...[shallow, shallow, deep].flatMap(({ rememberedValue, rememberedTest }) => [rememberedValue, rememberedTest]),
  ...[deep.value, deep.test, deep.test],
);
const cases = fc
  .record({ log: anyLog, options: anyOptions, added: additions, where: fc.option(deep.test, { freq: 2 }) })
  .map((sample) => ({
    ...sample,
    args: [
      "select",
      ...flagsOf(sample.log, sample.options),
      ...sample.added.map(({ text }, place) => `--add=e${place}=${text}`),
      ...(sample.where ? [`--where=${sample.where.text}`] : []),
    ],
  }));

describe("select", () => {
  holdsEveryWay("remembers as its model does", 100, cases, ({ log, options, added, where }, records, accounts) => {
    const rows = inOrder(log, options);
    const kept = [...rows.keys()].filter((index) => rows[index].inRange && (!where || valueAt(where, rows, index)));
    const column = (name) => records.map((record) => record[name] ?? "");
    for (const name of ["time", "key", "x", "y"])
      expect(column(name), name).to.eql(kept.map((index) => cellOf(rows[index].values[name])));
    added.forEach((expression, place) => {
      expect(column(`e${place}`), expression.text).to.eql(
        kept.map((index) => cellOf(valueAt(expression, rows, index))),
      );
    });
    expect(accounts).to.eql(accountsOf(log, rows, kept.length));
  });
});
