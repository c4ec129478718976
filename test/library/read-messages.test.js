import { gzipSync } from "node:zlib";
import { expect } from "chai";
import { BadRowError, FileError, Join, readMessages, UsageError } from "../../dist/index.js";
import { lines } from "../support/command.js";
import { all, countingTo, failureOf, workIn } from "./support.js";

describe("readMessages", () => {
  const folder = workIn();
  const read = (content, options) => {
    folder.write("log", content);
    return all(readMessages("log", options));
  };
  const timesOf = async (times, options) =>
    (await read(lines("time,a", ...times.map((time) => `${time},1`)), options)).map(({ time }) => time);

  it("gives all fields but the time, in any format", async () => {
    const expected = [{ time: 1.5, value: { id: 9007199254740993n, code: "007", on: true } }];
    expect(await read("time;id;code;on\n1,5;9007199254740993;007;true\n")).to.eql(expected);
    const json = '{"at":{"t":1.5},"id":9007199254740993,"code":"007","on":true}\n';
    expect(await read(gzipSync(json), { time: "at.t" })).to.eql(expected);
    expect(await read("time\n1\n")).to.eql([{ time: 1, value: {} }]);
    expect(await read("")).to.eql([]);
  });

  it("keeps the order of the file", async () => {
    const falling = Array.from({ length: 50 }, (_, index) => 50 - index);
    for (const times of [[2, 1, 1, 5], falling]) expect(await timesOf(times)).to.eql(times);
  });

  it("gives numbers as they are written, and dates in nanoseconds", async () => {
    expect(await timesOf(["0.30000000000000004", "1700000000000000001"])).to.eql([0.1 + 0.2, 1700000000000000001n]);
    expect(await timesOf(["1970-01-01T01:00:01.000000001+01:00"])).to.eql([1000000001n]);
    expect(await timesOf(["2024-01-01 01:00:00"], { zone: "Europe/Berlin", outputTime: "ms" })).to.eql([1704067200000]);
    expect(await timesOf([250, 3], { wrap: 256 })).to.eql([250, 259]);
  });

  it("refuses a time that a number would alter, with advice that works", async () => {
    const error = await failureOf(timesOf(["1700000000.123456789"]));
    expect(error.message).to.include("log:2");
    expect(error.fix).to.include('outputTime: "ns"');
    expect(await timesOf(["1700000000.123456789"], { outputTime: "ns" })).to.eql([1700000000123456789n]);
  });

  it("stops at a bad row after those before it, or tells of skipping it", async () => {
    folder.write("bad.csv", lines("time,a", "1,1", "x,2", "y,2", "3,3"));
    const messages = readMessages("bad.csv");
    expect((await messages.next()).value.time).to.equal(1);
    expect(await failureOf(messages.next())).to.be.instanceOf(BadRowError);
    const said = [];
    const onWarning = ({ message }) => said.push(message);
    expect(await all(readMessages("bad.csv", { onError: "skip", onWarning }))).to.have.length(2);
    expect(said.at(-1)).to.equal("bad.csv: 2 invalid rows skipped in all");
  });

  it("refuses a missing file or a wrong option, and stops at an abort", async () => {
    expect(await failureOf(all(readMessages("gone.csv")))).to.be.instanceOf(FileError);
    expect(await failureOf(read("time\n1\n", { sort: true }))).to.be.instanceOf(UsageError);
    folder.write("two.csv", countingTo(2));
    const controller = new AbortController();
    const messages = readMessages("two.csv", { signal: controller.signal });
    await messages.next();
    controller.abort("enough");
    expect(await failureOf(messages.next())).to.equal("enough");
  });

  it("reads many batches and many shapes of record", async () => {
    const records = Array.from({ length: 12_000 }, (_, time) => ({ time, value: { [`k${time}`]: time } }));
    const text = records.map(({ time, value }) => `${JSON.stringify({ time, ...value })}\n`).join("");
    expect(JSON.stringify(await read(text))).to.equal(JSON.stringify(records));
  });

  it("feeds a Join", async () => {
    const join = new Join("join", ["any", "any"], { tolerance: "1s", timeUnit: "ns" });
    for (const message of await read("time,a\n2024-01-01T00:00:00Z,1\n")) join.receiveData(message, 0);
    for (const message of await read("time,b\n1704067200.5,2\n", { outputTime: "ns" })) join.receiveData(message, 1);
    expect(join.finish()[1]).to.eql([{ time: 1704067200000000000n, value: { b: 2 } }]);
  });
});
