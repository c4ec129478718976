// A format of the test's own, which shows that a sink can finish.
import { expect } from "chai";
import { parseArguments } from "../../dist/cli/parser.js";
import { SINK_FORMATS } from "../../dist/formats/sinks.js";
import { Run } from "../../dist/pipeline/run.js";
import { planChain } from "../../dist/plan/chain.js";
import { folderWith, lines } from "../support/command.js";
import { textOf, until } from "../support/live.js";

function runOf(folder, command) {
  const args = command.split(" ").map((word) => (word.includes(".") ? folder.path(word) : word));
  return new Run(planChain(parseArguments(args).steps), { reporter: { report: (_, text) => expect.fail(text) } });
}

async function run(folder, command) {
  expect((await runOf(folder, command).execute()).failures).to.deep.equal([]);
}

const FILES = { "b.csv": lines("time,note", "1,x", "4,y") };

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
