import { expect } from "chai";
import fc from "fast-check";
import { ENVIRONMENT, folderWith, TINY_ENVIRONMENT } from "../support/command.js";

const EFFORT = Number(process.env.STREAMOP_EFFORT ?? 1);

const FORMATS = {
  table: {
    head: ["time,x"],
    good: (time) => `${time},1`,
    bad: ["oops,1", "7,1,2,3", ",5", '7,"a"b'],
    other: ["# a comment", "time,x"],
  },
  json: {
    good: (time) => `{"time":${time},"x":1}`,
    bad: ['{"time":7,"x":', "plain text é", '{"x":1}', '{"time":7} {}', "[1]", "\u0001mark", '{"time":"soon"}'],
  },
  prefixed: {
    args: ["--line", "{level} {}"],
    good: (time) => `INFO {"time":${time},"x":1}`,
    bad: ["restarting", "é"],
  },
};

describe("many bad rows", () => {
  for (const [name, { args = [], bad, good, head = [], other = [] }] of Object.entries(FORMATS)) {
    it(`are counted alike whether or not they are kept: ${name}`, () => {
      const run = fc.tuple(fc.constantFrom(...bad, ...other, ""), fc.constantFrom(1, 1, 1, 1, 2, 12, 70));
      const cases = fc.tuple(fc.array(run, { minLength: 60, maxLength: 60 }), fc.constantFrom("\n", "\r\n"));
      for (const [runs, end] of fc.sample(cases, { seed: 1, numRuns: 2 * EFFORT })) {
        const goodRows = (from, length) => Array.from({ length }, (_, index) => good(from + index));
        const middle = runs.flatMap(([text, count], index) => [...Array(count).fill(text), good(1000 + index)]);
        const texts = [...head, ...goodRows(100, 300), ...middle, "the end"];
        const folder = folderWith({ in: texts.join(end) + end });
        const merge = (more, env, input) => {
          const given = ["merge", input ? "in=-" : "in", "--on-error", "skip", "--stats-file=s", ...args, ...more];
          const { status, stderr, stdout } = folder.run(given, { env, input });
          return { status, stdout, hasFooter: stderr.includes("footer"), ...JSON.parse(folder.read("s")).inputs.in };
        };
        const quick = merge([], ENVIRONMENT);
        expect(quick.hasFooter).to.equal(true);
        expect(quick.dropped.invalid).to.be.above(30);
        expect(merge([], TINY_ENVIRONMENT)).to.deep.equal(quick);
        expect(merge([], TINY_ENVIRONMENT, folder.read("in"))).to.deep.equal(quick);
        expect(merge(["--rejects", "r"], ENVIRONMENT)).to.deep.equal(quick);
        expect(quick.stdout.trimEnd().split("\n")).to.have.length(head.length + 360);
        const rejects = folder.read("r").trimEnd().split("\n").map(JSON.parse);
        const invalid = rejects.filter(({ line, reason }) => reason === "invalid" && line < texts.length);
        expect(invalid.map(({ line, text }) => [line, text])).to.deep.equal(
          texts.flatMap((text, index) => (bad.includes(text) ? [[index + 1, text]] : [])),
        );
      }
    });
  }
});
