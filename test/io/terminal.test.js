import { expect } from "chai";
import { folderWith } from "../support/command.js";

// Node can neither make a terminal nor set its flags. This one is left unread until it is full.
const ON_FULL_TERMINAL = `
import os, pty, select, subprocess, sys, time, tty
master, slave = pty.openpty()
tty.setraw(slave)
os.set_blocking(slave, False)
child = subprocess.Popen(sys.argv[1:], stdout=slave)
while child.poll() is None and select.select([], [slave], [], 0)[1]:
    time.sleep(0.01)
while child.poll() is None or select.select([master], [], [], 0.1)[0]:
    if select.select([master], [], [], 0.01)[0]:
        sys.stdout.buffer.write(os.read(master, 65536))
sys.exit(child.returncode)
`;

describe("a non-blocking terminal", () => {
  it("gets all the output, in order", function () {
    const text = `time,v\n${Array.from({ length: 30_000 }, (_, time) => `${time},filler\n`).join("")}`;
    const folder = folderWith({ "in.csv": text, "terminal.py": ON_FULL_TERMINAL });
    if (folder.shell("command -v python3").status !== 0) this.skip();
    const { status, stdout, stderr } = folder.shell("python3 terminal.py streamop demux in.csv --route true -o o1=-");
    expect({ status, stderr, isWhole: stdout === text }).to.deep.equal({ status: 0, stderr: "", isWhole: true });
  });
});
