import { expect } from "chai";
import { each, folderWith } from "../support/command.js";

const tableOf = (rows) => `time,v\n${each(rows, (time) => `${time},filler`)}`;
const TELL_OF_STREAMS = `process.on("exit", () => require("fs").writeSync(2, String(process.moduleLoadList.includes("NativeModule net"))))`;

describe("standard output on a pipe", () => {
  before(function () {
    if (process.platform !== "linux") this.skip();
  });

  for (const [rows, hasStream] of [
    [10, false],
    [100_000, true],
  ]) {
    it(`gives a late reader all of ${rows} rows, ${hasStream ? "with" : "without"} Node's stream`, () => {
      const folder = folderWith({ "in.csv": tableOf(rows), "tell.cjs": TELL_OF_STREAMS });
      const { status, stdout, stderr } = folder.shell(
        "NODE_OPTIONS='-r ./tell.cjs' streamop select in.csv --jobs 1 | { read -r header; sleep 0.3; echo $header; cat; }",
      );
      expect([status, stderr, stdout === tableOf(rows)]).to.eql([0, String(hasStream), true]);
    });
  }

  it("hears signals when another writer has filled the pipe first", () => {
    const { stdout } = folderWith({ "in.csv": tableOf(10) }).shell(`
      mkfifo pipe; exec 3<> pipe
      dd if=/dev/zero of=pipe bs=4096 oflag=nonblock 2> /dev/null
      streamop select in.csv > pipe & run=$!
      # The stream makes it non-blocking.
      until [ -z "$(jobs -r)" ] || grep -q '^flags.*[4-7]...$' /proc/$run/fdinfo/1; do sleep 0.02; done
      while kill $run 2> /dev/null; do sleep 0.05; done
      wait $run; echo $?`);
    expect(stdout).to.equal("143\n");
  });

  it("does not write to the end of a pipe that is for reading", () => {
    const { stdout } = folderWith({ "in.csv": tableOf(2) }).shell("echo hi | { streamop select in.csv 1<&0; cat; }");
    expect(stdout).to.equal("hi\n");
  });
});
