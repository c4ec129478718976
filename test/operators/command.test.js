import { deepStrictEqual } from "node:assert";
import { expect } from "chai";
import fc from "fast-check";
import { folderWith } from "../support/command.js";
import { modelDemux, modelJoin, rounded, valueAt } from "../support/model.js";
import { demuxCases, joinCases, longStream, SETTINGS } from "./cases.js";

const FEW = { ...SETTINGS, numRuns: Math.ceil(SETTINGS.numRuns / 100), endOnFailure: true };

function argumentsOf(options, ids) {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    if (name === "otherwise") return value ? [flag, `o${ids.length}`] : [];
    if (!Array.isArray(value)) return value === true ? flag : `${flag}=${value}`;
    return value.flatMap((own, port) => (own === undefined ? [] : `${flag}=${ids[port]}=${own}`));
  });
}

function textOf(records, names, isJson) {
  const spell = (record) => (isJson ? JSON.stringify(record, names) : names.map((name) => record[name]).join());
  return [...(isJson ? [] : [names.join()]), ...records.map(spell), ""].join("\n");
}

/** All messages in one list, each port's in its own order, and near those of the same time. */
function merged(streams, ids) {
  const all = streams.flatMap((stream, port) => {
    let newest = -Infinity;
    return stream.map((message) => ({ ...message, port: ids[port], turn: (newest = Math.max(newest, message.time)) }));
  });
  return all.sort((left, right) => left.turn - right.turn);
}

/** Each way gives the files and their arguments. */
const WAYS = {
  files(streams, ids, extra, isJson) {
    const texts = streams.map((stream, port) => [ids[port], textOf(stream, ["time", ...extra, "value"], isJson)]);
    return [
      Object.fromEntries(texts),
      ids.flatMap((id) => (id.startsWith("c") ? ["--control", id] : `o${id.slice(1)}=${id}`)),
    ];
  },
  tagged(streams, ids, extra, isJson) {
    return [{ all: textOf(merged(streams, ids), ["port", "time", ...extra, "value"], isJson) }, ["all"]];
  },
  columns(streams, ids, extra, isJson) {
    const columns = ids.map((id) => (id === "i1" && ids.includes("c1") ? "value" : id));
    const rows = [];
    for (const { port, time, key, value } of merged(streams, columns)) {
      const last = rows.at(-1);
      const fits = last?.time === time && !(port in last) && (extra.length === 0 || last.key === key);
      if (fits) last[port] = value;
      else rows.push({ time, key, [port]: value });
    }
    return [{ all: textOf(rows, ["time", ...extra, ...columns], isJson) }, ["all"]];
  },
};

function run(command, way, { streams, options }, isJson) {
  const ids = streams.map((_, port) => (command === "demux" && port > 0 ? `c${port}` : `i${port + 1}`));
  const [files, inputs] = WAYS[way](streams, ids, options.by ? ["key"] : [], isJson);
  const folder = folderWith(files);
  const ports = streams.length - Number(command === "demux");
  const fixed = `--ports ${ports} --layout tagged --output-format ndjson --stats-file stats --quiet`.split(" ");
  const { status, stdout, stderr } = folder.run([command, ...inputs, ...fixed, ...argumentsOf(options, ids)]);
  expect(status, stderr).to.be.oneOf([0, 3]);
  const records = stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  return {
    results: records.map(({ port, time, value }) => `${port} ${time} ${rounded(value)}`),
    accounts: Object.values(JSON.parse(folder.read("stats")).ports),
  };
}

function checkJoin(way, given, isJson) {
  const { sets, accounts } = modelJoin(given.streams, given.options);
  const results = sets.flatMap(({ time, picks }) =>
    picks.flatMap((picked, port) => (picked.length > 0 ? `o${port + 1} ${time} ${valueAt(time, picked)}` : [])),
  );
  deepStrictEqual(run("join", way, given, isJson), { results, accounts });
}

function checkDemux(way, given, isJson) {
  const { deliveries, accounts } = modelDemux(given.streams, given.options);
  const results = deliveries.map(({ output, message }) => `o${output + 1} ${message.time} ${message.value}`);
  deepStrictEqual(run("demux", way, given, isJson), { results, accounts });
}

/** A file whose times never rise is sorted, which the model does not know. */
const rises = ({ streams }) => streams.every((stream) => stream.some(({ time }) => time > stream[0].time));

describe("the command against the model", () => {
  for (const way of Object.keys(WAYS)) {
    it(`joins alike in the ${way} way`, () => {
      fc.assert(fc.property(fc.constant(way), joinCases.filter(rises), fc.boolean(), checkJoin), FEW);
    });

    it(`demultiplexes alike in the ${way} way`, () => {
      // In a table, a row that has all its controls is data even if its other cells are empty.
      const isJson = way === "columns" ? fc.constant(true) : fc.boolean();
      fc.assert(fc.property(fc.constant(way), demuxCases.filter(rises), isJson, checkDemux), FEW);
    });
  }

  const long = () => [longStream(40_000, 1), longStream(40_000, 2)];
  for (const [way, isJson, options] of [
    ["files", false, { match: "linear", tolerance: 9, by: "key", duplicates: "last", lateness: 1 }],
    ["tagged", true, { oneToOne: true, tolerance: 6, by: "key", shift: [0, 2] }],
    ["columns", false, { by: "key" }],
    ["files", true, { how: "outer", match: "nearest" }],
  ]) {
    it(`joins alike while rows and keys are collected, with ${JSON.stringify(options)}`, () => {
      checkJoin(way, { streams: long(), options }, isJson);
    });
  }

  it("demultiplexes alike while rows and keys are collected", () => {
    const [data, control] = long();
    const streams = [data, control.map((message) => ({ ...message, value: message.value % 3 > 0 }))];
    checkDemux("files", { streams, options: { match: "backward", by: "key" } }, false);
  });
});
