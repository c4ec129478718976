import { expect } from "chai";
import fc from "fast-check";
import { Join, PortType } from "../../dist/index.js";
import { folderWith, lines } from "../support/command.js";
import { holds } from "../support/decode.js";
import { watch } from "../support/live.js";
import { modelJoin } from "../support/model.js";
import { pass } from "../support/reading.js";

const log = (...times) => lines("time,v", ...times.map((time) => `${time},x`));

describe("a port that is silent", () => {
  it("lets the others' messages go, wherever they wait, if they can no longer match", () => {
    const join = new Join("j", new Array(3).fill(PortType.NUMBER));
    for (const port of [1, 2]) join.receiveData({ time: 0, value: 0 }, port);
    join.stats();
    for (let time = 1; time <= 1000; time++) join.receiveData({ time, value: 0 }, 1 + (time % 2));
    join.execute();
    const { i2, i3 } = join.stats().ports;
    expect([i2.pending, i3.pending]).to.eql([2, 1]);
  });

  it("lets them go at the second routine tidying, since one backlog may be a batch that is about to match", () => {
    const join = new Join("j", new Array(3).fill(PortType.NUMBER));
    const waiting = [0, 1000].map((start) => {
      for (let time = start; time < start + 1000; time++) join.receiveData({ time, value: 0 }, 1 + (time % 2));
      join.execute();
      join.core.tidy(true);
      return join.core.accounts().reduce((sum, { pending }) => sum + pending, 0);
    });
    expect(waiting[0]).to.be.above(900);
    expect(waiting[1]).to.be.below(5);
  });

  it("changes no result by that", () => {
    const stream = fc.array(fc.integer({ min: 0, max: 6 }), { minLength: 25, maxLength: 60 }).map((steps) => {
      let time = 0;
      return steps.map((step, index) => ({ time: (time += step), value: index, key: step % 2 }));
    });
    const rule = fc.constantFrom(
      ["exact"],
      ["backward"],
      ["backward", 1],
      ["forward", 1],
      ["nearest", 1],
      ["nearest"],
      ["linear", 3],
    );
    const parts = [fc.tuple(stream, stream, stream), rule, rule, fc.constantFrom("inner", "left"), fc.nat(2)];
    holds(400, ...parts, (streams, second, third, how, silent) => {
      const options = { how, match: [undefined, second[0], third[0]], tolerance: [undefined, second[1], third[1]] };
      const join = new Join("j", new Array(3).fill(PortType.NUMBER), options);
      const times = [];
      const feed = (port, from, to) =>
        streams[port].slice(from, to).forEach((message) => join.receiveData(message, port));
      for (const [from, to] of [
        [0, 2],
        [2, 22],
        [22, 60],
      ]) {
        for (const port of [0, 1, 2]) if (port !== silent) feed(port, from, to);
        times.push(...join.execute()[0].map(({ time }) => time));
        join.stats();
      }
      feed(silent, 0, 60);
      times.push(...join.finish()[0].map(({ time }) => time));
      const { sets, accounts } = modelJoin(streams, options);
      expect(times).to.eql(sets.map(({ time }) => time));
      expect(Object.values(join.stats().ports)).to.eql(accounts);
    });
  });

  it("still has its late message held for the times to come, and late only if none uses it", async () => {
    const folder = folderWith();
    const run = watch(
      folder.start(
        "join --ports temp,valve --layout wide --match backward --duplicates first --idle-timeout 50ms --stats-file s.json",
      ),
    );
    const send = (port, time, value) => run.send(`${JSON.stringify({ port, time, value })}\n`);
    send("valve", 0, "open");
    send("temp", 11, 1);
    await run.shows('"time":11');
    send("valve", 9, "half");
    send("valve", 10, "shut");
    send("temp", 20, 2);
    expect((await run.end()).stdout).to.include('{"time":20,"temp":2,"valve":"shut"}');
    expect(JSON.parse(folder.read("s.json")).ports.i2).to.eql({ read: 3, used: 2, pending: 0, dropped: { late: 1 } });
  });
});

describe("--max-jump", () => {
  it("drops a lone leap, and believes one that the next row bears out", () => {
    const { rows, stderr } = pass(log(1, 2, 9999, 3, 500, 501, 9000), "--max-jump 100");
    expect(rows.slice(1).map(parseFloat)).to.eql([1, 2, 3, 500, 501]);
    expect(stderr).to.include("2 jump");
  });

  it("keeps a leap pending between runs", () => {
    const folder = folderWith({ "a.csv": log(1, 500) });
    const command = "demux a.csv --route true --max-jump 100 --state s -o o1=out.csv --stats-file s.json";
    folder.run(command);
    expect(JSON.parse(folder.read("s.json")).ports.i1).to.include({ used: 1, pending: 1 });
    folder.write("a.csv", log(1, 500, 501));
    folder.run(command);
    expect(folder.read("out.csv")).to.equal(log(1, 500, 501));
  });
});

describe("a gap under --every", () => {
  const folder = folderWith({ "a.csv": log(0, 2, 1e15), "b.csv": log(0, 2, 1e15) });

  it("is passed at once if it gives no row", () => {
    const { status, stdout } = folder.run("join a.csv b.csv --every 1 --match linear --tolerance 1e12");
    expect([status, stdout.split("\n").slice(1, -1).map(parseFloat)]).to.eql([0, [0, 1, 2, 1e15]]);
  });

  it("is still refused if it gives too many", () => {
    expect(folder.run("join a.csv b.csv --every 1 --match backward --tolerance 1e12").stderr).to.include("10 million");
  });
});
