// What the kernel does with the bytes of texts, against the methods of strings.
import { expect } from "chai";
import { run } from "../../../dist/index.js";
import { folderWith, lines } from "../../support/command.js";

/** An escape among the first letters could spell NaN, and the kernel would leave such a text alone. */
const START = "zzz";
const WHOLE = ["b", "ba", "bB", "c", "é", 'b"', '"b"a', "b\n", "b\\n", "b/", "B\tn", "\uff5e", "😀", "b\ufffd"];
const TEXTS = [...WHOLE, `${'"'.repeat(7000)}b`];
const PARTS = ["b", "ba", 'b"', "é", "\uff5e", "😀", "\ufffd", "n", ""];
const escaped = (text) =>
  `"${text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`;
const inJson = (spell, texts) => ({
  texts,
  log: lines(...texts.map((text, time) => `{"time":${time},"x":${spell(text).replace('"', `"${START}`)}}`)),
});
const LOGS = {
  "a table": {
    texts: TEXTS,
    log: lines("time,x", ...TEXTS.map((text, time) => `${time},"${START}${text.replaceAll('"', '""')}"`)),
  },
  JSON: inJson(JSON.stringify, [...TEXTS, "b\ud83d"]),
  "JSON with every escape": inJson(escaped, TEXTS),
  "JSON with escaped slashes": inJson((text) => JSON.stringify(text).replaceAll("/", "\\/"), TEXTS),
};
const OPERATIONS = {
  "x == #": (text, part) => text === part,
  "x < #": (text, part) => text < part,
  "x <= #": (text, part) => text <= part,
  "x > #": (text, part) => text > part,
  "x >= #": (text, part) => text >= part,
  "# < x": (text, part) => part < text,
  "# >= x": (text, part) => part >= text,
  "starts_with(x, #)": (text, part) => text.startsWith(part),
};

async function added(log, expressions) {
  const folder = folderWith({ log });
  const additions = expressions.map((expression, place) => `--add=f${place}=${expression}`);
  await run(["select", folder.path("log"), ...additions, "--to=ndjson", "-o", folder.path("out")]);
  return folder.read("out").trim().split("\n");
}

describe("texts in the kernel", () => {
  for (const [what, { log, texts }] of Object.entries(LOGS)) {
    it(`are compared and searched as strings are, in ${what}`, async () => {
      const cases = PARTS.flatMap((part) => [
        ...Object.entries(OPERATIONS).map(([form, holds]) => [
          form.replace("#", `'${START}${part}'`),
          (text) => holds(text, part),
        ]),
        [`contains(x, '${part}')`, (text) => text.includes(part)],
        [`ends_with(x, '${part}')`, (text) => text.endsWith(part)],
      ]);
      const records = await added(
        log,
        cases.map(([expression]) => expression),
      );
      const found = records.map((record) => Object.values(JSON.parse(record)).slice(2));
      expect(found).to.eql(texts.map((text) => cases.map(([, holds]) => holds(text))));
    });

    it(`are recased as strings are, in ${what}`, async () => {
      const records = await added(log, ["upper(x)", "lower(x)"]);
      const wanted = (text) => JSON.stringify({ f0: text.toUpperCase(), f1: text.toLowerCase() }).slice(1);
      const whole = texts.filter((text) => text.isWellFormed());
      expect(records.slice(0, whole.length).map((record) => record.slice(record.indexOf('"f0"')))).to.eql(
        whole.map((text) => wanted(START + text)),
      );
    });
  }
});
