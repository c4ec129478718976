import { expect } from "chai";
import fc from "fast-check";
import { appendFileSync } from "node:fs";
import { folderWith, lines, TINY_ENVIRONMENT } from "../support/command.js";

const TINY = { env: TINY_ENVIRONMENT };
const recordsOf = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
const select = (input, ...args) => folderWith().run(["select", ...args], { input });

/** What '{time} a/{topic}: {}' makes of a line. */
function plainRecordOf(line) {
  const [, time, topic, payload] = /^(\d+) +a\/(.*?): +(.*)$/s.exec(line) ?? [];
  if (!time) return [];
  const record = {
    time: Number(time),
    topic: /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i.test(topic) ? Number(topic) : topic,
  };
  try {
    const value = JSON.parse(payload);
    if (value?.constructor !== Object) return [{ ...record, value }];
    for (const [key, member] of Object.entries(value))
      record[["time", "topic"].includes(key) ? `log.${key}` : key] = member;
    return [record];
  } catch {
    return [{ ...record, value: payload }];
  }
}

describe("--line", () => {
  it("gives what a regular expression and JSON.parse give, wherever chunks end", () => {
    const text = fc.string({ unit: fc.constantFrom(...'a1-.e:/ \t"\\{}[],é😀\x01'), maxLength: 20 });
    const object = fc.dictionary(fc.constantFrom("time", "topic", "x", "é", 'a"b'), fc.jsonValue({ maxDepth: 2 }));
    const json = fc
      .tuple(fc.oneof(object, fc.jsonValue({ maxDepth: 1 })), fc.boolean())
      .map(([value, isSpaced]) => JSON.stringify(value, null, Number(isSpaced)).replaceAll("\n", " "));
    const payload = fc.oneof(
      json,
      text,
      fc.tuple(json, text).map((parts) => parts.join("")),
      json.map((whole) => whole.slice(0, -1)),
    );
    const line = fc.tuple(
      fc.constantFrom(" a/", "   a/", " a/", " b/"),
      text,
      fc.constantFrom(": ", ":  ", ": ", ":"),
      payload,
    );
    const all = fc.sample(line, { seed: 15, numRuns: 3000 }).map((parts, index) => index + parts.join(""));
    const endOf = (index) => (index % 500 < 100 ? "\r" : index % 3 ? "\n" : "\r\n");
    const folder = folderWith({ log: all.map((one, index) => one + endOf(index)).join("") });
    for (const options of [undefined, TINY]) {
      const { stdout } = folder.run(["select", "log", "--line", "{time} a/{topic}: {}", "--on-error", "skip"], options);
      expect(recordsOf(stdout)).to.deep.equal(all.flatMap(plainRecordOf));
    }
  });

  for (const [pattern, line, record] of [
    ["[{time}] {{{id}}} {}", "[1] {007} 61.50", '{"time":1,"id":"007","value":61.50}'],
    ["{} | {time}", '{"a":"x | y"} | 2', '{"a":"x | y","time":2}'],
    ["{time}.{part} <{rest}>", "3.5 <a> b>", '{"time":3,"part":5,"rest":"a> b"}'],
    ["{date} {time} {}", "2024-05-01 10:00:00 {}", '{"date":"2024-05-01","time":"10:00:00"}'],
  ]) {
    it(`reads ${pattern}`, () => {
      expect(select(`${line}\n`, "--line", pattern)).to.include({ stdout: `${record}\n`, stderr: "" });
    });
  }

  it("takes a line that does not fit for a bad row, even if it is JSON, and one that is cut off for torn", () => {
    const { status, stderr } = select(lines("1: a", '{"time":2}'), "--line", "{time}: {}");
    expect(stderr).to.contain("stdin:2: the line does not fit --line '{time}: {}'\n  {\"time\":2}");
    expect(status).to.equal(1);
    const cut = select('1: {"a":1}\n2: {"a":', "--line", "{time}: {}");
    expect([cut.stdout, cut.status]).to.deep.equal(['{"time":1,"a":1}\n', 0]);
    expect(cut.stderr).to.contain("stdin:2");
  });

  it("keeps the start of a line for the next run, and bounds it", () => {
    const folder = folderWith({ log: '1 {"a":1}\n2 {"a' });
    const args = ["select", "log", "--line", "{time} {}", "--state", "s", "-o", "out.csv"];
    folder.run(args);
    appendFileSync(folder.path("log"), '":2}\n');
    expect(folder.run(args)).to.include({ status: 0, stderr: "" });
    expect(folder.read("out.csv")).to.equal(lines("time,a", "1,1", "2,2"));
    expect(select(`1 a\n2 ${"x".repeat(9000)}`, "--line", "{time} {}", "--max-record", "1k").stderr).to.contain(
      "--max-record",
    );
  });

  for (const pattern of ["plain", "{a}{b}", "{a} {a}", "{a", "{value} {}"]) {
    it(`refuses ${pattern}`, () => expect(select("", "--line", pattern).status).to.equal(2));
  }

  for (const prefix of [
    "plant/7/temp ",
    "web-1  | ",
    "web-1  | 2024-05-01T08:00:00.3Z ",
    "[2024-05-01 08:00:00] INFO: ",
    "1700000000.25: ",
  ]) {
    for (const json of ['{"time":1,"a":"b, c"}', '{"a": "b, c", "d": 2}']) {
      it(`is proposed, if anything fails, for ${prefix}${json}`, () => {
        const folder = folderWith({ log: lines(prefix + json, prefix + json) });
        const { status, stderr } = folder.run("select log");
        const [advice] = /--line .*(?= reads them)/.exec(stderr) ?? [status === 0 ? "" : expect.fail(stderr)];
        const { stdout } = folder.shell(`streamop select log ${advice}`);
        if (advice) expect(recordsOf(stdout).map(({ a }) => a)).to.deep.equal(["b, c", "b, c"]);
        else expect(prefix).to.match(/\d{4}/);
      });
    }
  }
});

describe("--stamp", () => {
  const STAMP = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;

  for (const [input, args, output] of [
    ['{"a":1,"time":"x"}\n{}\n', [], '{"time":"T","a":1,"stdin.time":"x"}\n{"time":"T"}\n'],
    ["x 5\n", ["--line", "{time} {}"], '{"time":"T","stdin.time":"x","value":5}\n'],
    ['# note\na;time\n"p\nq";1\n\n5" disk;2\n', [], 'time,a,stdin.time\nT,"p\nq",1\nT,"5"" disk",2\n'],
    ["a,b\n#ops,1\n# so, then\n#note\n%5,2\n", [], "time,a,b\nT,#ops,1\nT,%5,2\n"],
    ['"a;x",b\n1,2\n', [], "time,a;x,b\nT,1,2\n"],
    ["20.5\r\n21\r\n", [], "time,col2\nT,20.5\nT,21\n"],
    ["1,2\n", ["--names", "a,time"], "time,a,stdin.time\nT,1,2\n"],
  ]) {
    it(`stamps ${JSON.stringify(input)}`, () => {
      const { stdout, stderr } = select(input, "--stamp", ...args);
      expect(stdout.replace(STAMP, "T"), stderr).to.equal(output);
    });
  }

  for (const row of ['{"a":1}\n', "1\n"]) {
    it(`gives the present time, always rising, to ${row.trim()}`, () => {
      const start = Date.now();
      const { stdout } = select(row.repeat(5000), "--stamp", "--output-time", "us", "--to", "ndjson");
      const times = recordsOf(stdout).map(({ time }) => time);
      expect(times.filter((time, index) => !(time <= times[index - 1]))).to.have.length(5000);
      expect(times[0] / 1000).to.be.within(start, Date.now());
    });
  }

  it("rises across inputs and runs while the clock stands still", () => {
    const folder = folderWith({ a: '{"v":1}\n', b: '{"v":2}\n', "clock.cjs": "Date.now = () => 1e12;" });
    const run = "NODE_OPTIONS='-r ./clock.cjs' streamop merge a b --stamp --state s";
    const stamps = folder.shell(`${run}; echo '{"v":3}' >> a; ${run} --finish`).stdout.match(STAMP);
    expect(new Set(stamps).size).to.equal(3);
    expect(stamps).to.deep.equal(stamps.toSorted());
  });

  for (const input of ['[{"a":1},\n{"a":2}]\n', '[\n{"a":1}\n]\n', '{\n  "a": 1\n}\n']) {
    it(`refuses ${JSON.stringify(input)}`, () => {
      const { status, stderr, stdout } = select(input, "--stamp");
      expect([status, stdout]).to.deep.equal([1, ""]);
      expect(stderr).to.contain("stdin: --stamp needs one JSON record to a line");
    });
  }

  it("leaves intervals their own times", () => {
    const shifts = lines(
      "start,end,shift",
      "2000-01-01T00:00:00Z,2001-01-01T00:00:00Z,old",
      "2001-01-01T00:00:00Z,2999-01-01T00:00:00Z,new",
    );
    const { stderr, stdout } = folderWith({ shifts }).run("join - shifts --match during --stamp --to csv", {
      input: '{"a":1}\n',
    });
    expect(stdout.replace(STAMP, "T"), stderr).to.match(/^[^\n]+\nT,1,[^\n]*new\n$/);
  });

  it("does not take other JSON for a record, or go with --time", () => {
    expect(select('{"a":1}\n{"a":\n{"a":2}\n', "--stamp").stderr).to.contain("stdin:2: malformed JSON");
    expect(select("", "--stamp", "--time", "t").status).to.equal(2);
  });
});
