import { readdirSync } from "node:fs";
import { expect } from "chai";
import { folderWith, lines } from "../support/command.js";

const log = lines("time,x,id", "1,1,p");
const files = {
  a: log,
  b: log,
  c: log,
  columns: lines("time,i1,i2", "1,1,1"),
  tagged: lines("port,time,value", "i1,1,1"),
};

describe("usage errors", () => {
  for (const [command, words] of [
    ["join a b --match exact --tolerance 1", "exact match"],
    ["join a b --match a=nearest", "the lead"],
    ["join a b --match z=nearest", "no such input"],
    ["join a b --tolerance=-1", "negative"],
    ["join a b --tolerance 1ms", "--time-unit"],
    ["join a b --every 0", "above zero"],
    ["join a b --every 1 --how left", "--how left"],
    ["join a b --every 1 --min-match 5", "--min-match"],
    ["join a b --by id --how outer", "no key"],
    ["join a b --by id --match forward", "needs a --tolerance"],
    ["join a b --by nope", "no field"],
    ["join a b --one-to-one", "needs a --tolerance"],
    ["join a b c --one-to-one --tolerance 1", "exactly two"],
    ["join a b --one-to-one --tolerance 1 --match linear", "more than once"],
    ["join a b --since 2 --until 2", "earlier"],
    ["join a b --ports 3", "the inputs give 2"],
    ["join a b --ports u,u", "two outputs"],
    ["join a b --types number,any,any", "--types gives 3"],
    ["join a b --types float", "no port type"],
    ["join a b --port-field id", "tagged"],
    ["join a b --sort --state s", "--sort"],
    ["join a time=b --output-format ndjson", "called time"],
    ["join - -", "standard input"],
    ["join columns --ports 3", "the header gives 2"],
    ["join tagged", "how many ports"],
    ["join tagged --ports 1", "at least 2"],
    ["demux tagged --ports 1025", "1,024"],
    ["demux a b", "one input"],
    ["demux a --control b --match linear", "interpolated"],
    ["demux a --control b --hold --match nearest", "--hold means"],
    ["demux a --control b --route x>1", "a.x"],
    ["demux a --route y>1", 'the field "y"'],
    ["demux a --route x>1 --hold", "--control"],
    ["demux a --route x>1 --split-by id", "--split-by"],
    ["demux a --route x>1 --layout wide", "only to join"],
    ["demux a --route u=x>1 --otherwise u", "two outputs"],
  ]) {
    it(`refuses ${command} before it writes`, () => {
      const folder = folderWith(files);
      const { status, stderr } = folder.run(`${command} -o out`);
      expect(stderr).to.include(words);
      expect(status).to.equal(2);
      expect(readdirSync(folder.path())).to.have.members(Object.keys(files));
    });
  }
});
