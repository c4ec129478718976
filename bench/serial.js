// The share of the processor time that only one thread can spend, which bounds what more cores can give.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inputsOf } from "./inputs.js";
import { ENVIRONMENT, printHeader, printRow } from "./measure.js";

const RUNNER = fileURLToPath(new URL("serial-run.cjs", import.meta.url));
const WORKLOADS = {
  "join-csv": "join imu.csv env.csv",
  "demux-csv": "demux routed.csv",
  "window-csv": "window imu.csv --every 1s",
};

export function serial({ folder, rows, runs }) {
  if (!existsSync("/proc/thread-self/schedstat")) return console.log("This part needs Linux.");
  printHeader("workload", "processor time", "on the main thread", "writing", "most speed-up on 8 cores");
  for (const [name, command] of Object.entries(WORKLOADS)) {
    inputsOf(command, folder, rows);
    const out = mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "streamop-bench-"));
    const all = Array.from({ length: runs }, () => {
      rmSync(join(out, "all"), { force: true });
      return measure(`${command} --jobs 3 -o ${join(out, "all")}`, folder);
    });
    rmSync(out, { recursive: true });
    const median = (of) => all.map(of).sort((one, other) => one - other)[runs >> 1];
    const [main, writing] = [median(({ main }) => main), median(({ writing }) => writing)];
    // One of the eight only writes, and does so beside all the rest.
    const speedUp = 1 / Math.max(main + (1 - main - writing) / 7, writing);
    const percent = (share) => `${Math.round(share * 100)}%`;
    const seconds = median(({ total }) => total) / 1000;
    printRow(name, `${seconds.toFixed(2)} s`, percent(main), percent(writing), `${speedUp.toFixed(1)}×`);
  }
}

function measure(command, cwd) {
  const { status, stderr } = spawnSync(process.execPath, [RUNNER, ...command.split(" ")], {
    cwd,
    env: ENVIRONMENT,
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${command} failed:\n${stderr}`);
  const [main, writing, total] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { main: main / total, writing: writing / total, total };
}
