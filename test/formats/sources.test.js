// Formats of the test's own, which show that a source need be neither text nor forward-only, and that a sink can finish.
import { expect } from "chai";
import { readFileSync } from "node:fs";
import { parseArguments } from "../../dist/cli/parser.js";
import { NUMBER } from "../../dist/core/rows/layout.js";
import { Instant } from "../../dist/core/time/instant.js";
import { TICKS_PER_UNIT } from "../../dist/core/time/ticks.js";
import { SINK_FORMATS } from "../../dist/formats/sinks.js";
import { SOURCE_FORMATS } from "../../dist/formats/sources.js";
import { Run } from "../../dist/pipeline/run.js";
import { planChain } from "../../dist/plan/chain.js";
import { folderWith, lines } from "../support/command.js";
import { textOf, until } from "../support/live.js";

const MAGIC = "\0TOY";

/** By columns: all the times, then all the levels, and last of all how many there are. */
function toyFile(rows) {
  const columns = [0, 1].flatMap((column) => rows.map((row) => row[column]));
  return Buffer.concat([Buffer.from(MAGIC), Buffer.from([...columns, rows.length])]);
}

const TOY = {
  seeksIn: (head) => head.toString("latin1").startsWith(MAGIC),
  open({ location, origin, store }) {
    const bytes = readFileSync(location.path).subarray(MAGIC.length);
    const count = bytes.at(-1);
    const schema = store.schemas.add({ ...origin, names: ["tick", "level"], time: [0] });
    let next = 0;
    return {
      schema,
      read() {
        if (next === count) return undefined;
        const cells = [bytes[next], bytes[count + next]].map(String);
        const row = store.build(schema, { line: ++next, status: NUMBER, cells });
        Instant.of(BigInt(cells[0]) * TICKS_PER_UNIT).store(store.arena.times, row);
        return { rows: Int32Array.of(row), traits: 0 };
      },
      save: () => next,
      load: (saved) => (next = saved),
      dispose: () => undefined,
    };
  },
};

function runOf(folder, command) {
  const args = command.split(" ").map((word) => (word.includes(".") ? folder.path(word) : word));
  return new Run(planChain(parseArguments(args).steps), { reporter: { report: (_, text) => expect.fail(text) } });
}

async function run(folder, command) {
  expect((await runOf(folder, command).execute()).failures).to.deep.equal([]);
}

const FILES = {
  "a.toy": toyFile([1, 2, 4].map((time) => [time, 200 + time])),
  "b.csv": lines("time,note", "1,x", "4,y"),
};

describe("a binary source that seeks", () => {
  before(() => SOURCE_FORMATS.unshift(TOY));
  after(() => SOURCE_FORMATS.shift());
  const joined = lines("tick,level,note", "1,201,x", "2,202,", "4,204,y");

  it("joins with a table", async () => {
    const folder = folderWith(FILES);
    await run(folder, "join a.toy b.csv --how left -o out.csv");
    expect(folder.read("out.csv")).to.equal(joined);
  });

  it("goes on from a state, in a chain", async () => {
    const folder = folderWith({ ...FILES, "b.csv": lines("time,note", "1,x") });
    const command = "demux a.toy --route all=true -o all=- then join b.csv --how left -o out.csv --state run.state";
    await run(folder, command);
    folder.write("b.csv", FILES["b.csv"]);
    await run(folder, `${command} --finish`);
    expect(folder.read("out.csv")).to.equal(joined);
  });
});

describe("a sink that ends its file", () => {
  const { csv } = SINK_FORMATS;
  const open = (output, context) =>
    Object.assign(csv.open(output, context), { finish: async () => output.write(await Buffer.from("# end\n")) });
  before(() => (SINK_FORMATS.csv = { ...csv, open }));
  after(() => (SINK_FORMATS.csv = csv));

  it("is finished once, when input has ended for good", async () => {
    const folder = folderWith(FILES);
    const rows = lines("port,time,note", "b,1,x", "b,4,y");
    await run(folder, "merge b.csv -o out.csv --state run.state");
    expect(folder.read("out.csv")).to.equal(rows);
    await run(folder, "merge b.csv -o out.csv --state run.state --finish");
    expect(folder.read("out.csv")).to.equal(`${rows}# end\n`);
  });

  it("is finished when a live run with no state is interrupted", async () => {
    const folder = folderWith(FILES);
    const following = runOf(folder, "merge b.csv -o out.csv --follow");
    const ended = following.execute();
    await until(() => textOf(folder, "out.csv").includes("b,4,y"));
    following.interrupt();
    await ended;
    expect(folder.read("out.csv")).to.equal(lines("port,time,note", "b,1,x", "b,4,y", "# end"));
  });
});
