import { expect } from "chai";
import { folderWith } from "../support/command.js";
import { watch } from "../support/live.js";

const FEED = ["--line", "{topic} {}", "--stamp"];
const TAGGED = "--port-field topic --ports temp,valve";

describe("time that passes without rows", () => {
  for (const [first, rest, shown] of [
    ["window", "--gap 200ms --agg count()", '"count":3'],
    ["window", "--every 200ms --lateness 1h --by topic --agg count()", '"topic":"valve"'],
    ["join", `${TAGGED} --match backward --layout wide`, '"temp":22,"valve":1'],
    ["join", `${TAGGED} --match nearest --how left --layout wide`, '"temp":22,"valve":1'],
    ["select", "then select then window --gap 200ms --agg count()", '"count":3'],
    ["select", "--output-time ms then window --gap 200ms --agg count()", '"count":3'],
    ["join", `${TAGGED} --match backward --layout wide then window --gap 200ms --agg count()`, '"count":2'],
    ["demux", "--split-by topic --lateness 1h then window --gap 200ms --agg count()", '"count":3'],
    ["window", "--gap 300ms --agg n=count() then window --gap 100ms --agg sum(n)", '"n_sum":3'],
    ["window", "--every 300ms --agg n=count() then window --gap 1s --agg sum(n)", '"n_sum":3'],
  ]) {
    it(`lets out the results of ${first} ${rest}`, async () => {
      const run = watch(folderWith().start([first, ...FEED, ...rest.split(" ")]));
      run.send("valve 1\ntemp 20\ntemp 22\n");
      await run.shows(shown);
      const { stdout } = run.seen;
      run.send("temp 23\n");
      const ended = await run.end();
      expect(ended).to.include({ status: 0, stderr: "" });
      expect(ended.stdout.length).to.be.above(stdout.length);
    });
  }

  for (const options of ["", " --state s"]) {
    it(`reads a file beside a feed that goes on, and does not wait at its end${options}`, async () => {
      const run = watch(folderWith({ a: '{"v":1}\n' }).start(`merge - a --stamp${options}`));
      run.send('{"v":0}\n');
      await run.shows('"v":1');
      run.send('{"v":2}\n');
      await run.shows('"v":2');
      expect(await run.end()).to.include({ status: 0, stderr: "" });
    });
  }

  it("does not wait for an input that has yet to speak", async () => {
    const run = watch(folderWith({ a: '{"v":1}\n' }).start("merge a - --stamp"));
    await run.shows('"v":1');
    const { stderr, stdout } = await run.end('{"v":2}\n');
    expect([stdout.match(/"v":\d/g), stderr]).to.deep.equal([['"v":1', '"v":2'], ""]);
  });
});
