import { expect } from "chai";
import fc from "fast-check";
import { arena, chunkSizes, decode, holds, mutate, mutations } from "../support/decode.js";

const LEAD = 12;
const GOOD = ["0", "-0", "7", "-12.50", "0.5", "1e-5", "123456789012345", "1234567890123456", "0.30000000000000004"]
  .concat(["true", "false", "null", "NaN", "-Infinity", "[]", "{}", "[1, 2,[3]]", '[{"a": 1}]'])
  .concat(['""', '"a"', '"a,b"', '"}"', '"é"', '"\\""', '"\\u00e9"', '"fourteen bytes"', `"${"long ".repeat(20)}"`]);
const BAD = ["", "-", "01", "-01", "1.", ".5", "-.5", "1.2.3", "1-2", "--1", "1 2", "+1", "1e", "0x1", "1/2", "1:"]
  .concat(["tru", "truee", "True", "nul", "fals", "falsee", "[1,", "[1,\n2]", '{"a":1}'])
  .concat(['"', '"a', 'a"', '"a"b"', '"a\\"', '"a\\', '"a\t', '"\t"', '"\\x"', '"a" "b"']);

/** A source that keeps each record's text takes no line as clean. */
function expectAsOneByOne(content, settings) {
  const { rows } = decode(content, settings);
  expect(rows).to.deep.equal(decode(content, { ...settings, keepsText: true }).rows);
  return rows;
}

const linesOf = (count, line) => Array.from({ length: count }, (_, time) => line(time)).join("");

describe("a run of JSON lines with one schema", () => {
  it("takes the values that JSON has, and no others, in any place on the line", () => {
    for (const padding of [0, 21, 22, 23, 38, 60])
      for (const value of [...GOOD, ...BAD]) {
        const line = (time, one, other) => `{"time":${time},"${"k".repeat(padding)}":${one},"b":${other}}\n`;
        const lead = linesOf(LEAD, (time) => line(time, 1, 1));
        for (const last of [line(LEAD, value, 1), line(LEAD, 1, value)]) {
          const { record } = expectAsOneByOne(lead + last + line(LEAD + 1, 2, 2))[LEAD];
          if (GOOD.includes(value)) expect(record).to.equal(last.replace(/(?<=[,:]) |\n/g, ""));
          else if (value !== '{"a":1}') expect(record, value).to.equal(undefined);
        }
      }
  });

  it("ends at a key that differs in any byte", () => {
    const key = "k".repeat(40);
    for (let place = 0; place < key.length; place++) {
      const other = `${key.slice(0, place)}x${key.slice(place + 1)}`;
      const content = linesOf(LEAD + 1, (time) => `{"time":${time},"${time < LEAD ? key : other}":1}\n`);
      expect(decode(content).rows[LEAD].record).to.equal(`{"time":${LEAD},"${other}":1}`);
    }
  });

  it("counts the lines of a value that has several", () => {
    const lines = linesOf(LEAD * 2, (time) => `{"time":${time},"a":${time === LEAD ? "[1,\n2]" : 1}}\n`);
    const rows = expectAsOneByOne(`{\n"time":0}\n${lines}`);
    expect(rows.at(-1).line).to.equal(LEAD * 2 + 3);
  });

  it("holds each line to the limit on a record's length", () => {
    const content = linesOf(LEAD * 2, (time) => `{"time":${time},"a":"${time === LEAD ? "x".repeat(20) : ""}"}\n`);
    expect(decode(content, { mostRecordBytes: 38 }).rows).to.have.length(LEAD * 2);
    expect(() => decode(content, { mostRecordBytes: 37 })).to.throw(`log:${LEAD + 1}: the record is longer`);
  });

  it("has any number of keys", () => {
    for (const keys of [254, 255, 256, 900]) {
      const line = (time) => `{"time":${time}${linesOf(keys, (key) => `,"k${key}":${(key + time) % 10}`)}}`;
      const content = linesOf(LEAD, (time) => `${line(time)}\n`);
      expect(decode(content, { batchBytes: 1 << 20 }).rows.at(-1).record).to.equal(line(LEAD - 1));
    }
    // This lies just past the room for a schema's literals.
    expect(arena.space.text.subarray(5000).some(Boolean)).to.equal(false);
  });

  it("gives the rows that its records do one by one, however it is spaced, damaged and cut", () => {
    const layout = fc.record({
      colon: fc.constantFrom(":", ": ", ":  ", " : "),
      comma: fc.constantFrom(",", ", ", " ,"),
      ending: fc.constantFrom("\n", "\n", "\r\n", "\r", " \n", "\n\n"),
      key: fc.constantFrom("a", "a,b", "}", "a key of more than sixteen bytes"),
    });
    const value = fc.constantFrom(...GOOD);
    const values = fc.array(fc.tuple(value, value, value), { minLength: LEAD, maxLength: 40 });
    const sizes = fc.option(chunkSizes, { nil: undefined, freq: 2 });
    holds(1000, layout, values, mutations, sizes, ({ colon, comma, ending, key }, values, changes, sizes) => {
      const lines = values.map(
        ([a, b, c], time) =>
          `{"time"${colon}${time}${comma}"${key}"${colon}${a}${comma}"in"${colon}{"b"${colon}${b}}${comma}"c"${colon}${c}}${ending}`,
      );
      expectAsOneByOne(mutate(lines.join(""), changes, lines[0].length * 2), { sizes });
    });
  });
});
