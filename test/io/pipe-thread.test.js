import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect, createServer } from "node:net";
import { expect } from "chai";
import { folderWith } from "../support/command.js";
import { until, watch } from "../support/live.js";
import { WATCHED } from "../support/threads.js";

const NOTE = "x".repeat(200);
const runs = [];

/** A run that has been flooded until a thread has taken over its standard input. */
async function flooded(args) {
  const folder = folderWith();
  const run = watch(folder.start(args, { env: WATCHED }));
  const feed = { text: "", time: 0 };
  const send = (rows) => {
    const text = Array.from({ length: rows }, () => `{"time":${feed.time++},"note":"${NOTE}"}\n`).join("");
    feed.text += text;
    return new Promise((resolve) => run.child.stdin.write(text, resolve));
  };
  runs.push(run);
  await until(async () => {
    if (feed.time < 500_000) await send(2000);
    return existsSync(folder.path("piped"));
  });
  return { folder, run, feed, send };
}

describe("a flood on standard input", () => {
  afterEach(() => Promise.all(runs.splice(0).map((run) => run.stop("SIGKILL"))));

  it("comes through whole, and so does a single row after it", async () => {
    const { run, feed, send } = await flooded("select");
    await send(20_000);
    await send(1);
    await until(() => run.seen.stdout.length === feed.text.length);
    const { status, stdout } = await run.end();
    expect({ status, isWhole: stdout === feed.text }).to.deep.equal({ status: 0, isWhole: true });
  });

  it("ends on a signal while the pipe is open and silent", async () => {
    const { run, feed } = await flooded("select");
    await until(() => run.seen.stdout.length === feed.text.length);
    expect(await run.stop()).to.include({ status: 143, stderr: "" });
  });

  it("ends at a bad row while the pipe is open", async () => {
    const { run, feed } = await flooded("select");
    run.send('{"time":1,}\n');
    const { status, stderr } = await run.ended;
    expect(status).to.equal(1);
    expect(stderr).to.include(`:${feed.time + 1}: malformed JSON`);
  });

  it("fails if the connection is reset, whatever Node does about rejections", async () => {
    const folder = folderWith();
    const server = createServer({ pauseOnConnect: true }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const sender = connect(server.address().port, "127.0.0.1");
    const [receiver] = await once(server, "connection");
    const env = { ...WATCHED, NODE_OPTIONS: `${WATCHED.NODE_OPTIONS} --unhandled-rejections=warn` };
    const run = watch(folder.start("select", { env, stdio: [receiver, "pipe", "pipe"] }));
    runs.push(run);
    receiver.destroy();
    server.close();
    await until(async () => {
      await new Promise((resolve) => sender.write(`{"time":1,"note":"${NOTE}"}\n`.repeat(5000), resolve));
      return existsSync(folder.path("piped"));
    });
    // With bytes still unread, Node takes a reset for the end.
    await until(() => run.seen.stdout.length === sender.bytesWritten);
    sender.resetAndDestroy();
    const { status, stderr } = await run.ended;
    expect({ status, stderr }).to.deep.equal({ status: 1, stderr: "streamop: cannot read stdin: read ECONNRESET\n" });
  });

  for (const [jobs, traces] of [
    [1, []],
    [2, ["piped"]],
    [3, ["piped", "scanned"]],
  ])
    it(`has ${traces.length} more threads with --jobs ${jobs}`, () => {
      const folder = folderWith();
      const { stdout } = folder.shell(`seq 9000000 | streamop window --names time --jobs ${jobs}`, { env: WATCHED });
      expect(stdout).to.include("9000000");
      expect(["piped", "scanned"].filter((trace) => existsSync(folder.path(trace)))).to.deep.equal(traces);
    });

  it("loses no byte that it has taken when it is stopped", () => {
    const folder = folderWith();
    folder.shell(
      `seq 9000000 | tee whole | {
        streamop select --names time --rejects cut -o out <&0 &
        while [ ! -e piped ] && kill -0 $!; do sleep 0.01; done
        kill $!; wait; cat > rest
      }`,
      { env: WATCHED },
    );
    const [whole, out, cut, rest] = ["whole", "out", "cut", "rest"].map(folder.read);
    expect(existsSync(folder.path("piped")) && rest.length > 0).to.equal(true);
    expect(out + (cut && JSON.parse(cut).text) + rest === `time\n${whole}`).to.equal(true);
  });
});
