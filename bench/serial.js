// The share of the processor time that only the main thread can spend, which bounds what more cores can give.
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
  printHeader(
    "workload",
    "processor time",
    "on the main thread",
    "the same, with nothing written",
    "most speed-up on 8 cores",
  );
  for (const [name, command] of Object.entries(WORKLOADS)) {
    inputsOf(command, folder, rows);
    const out = mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "streamop-bench-"));
    const [written, discarded] = [join(out, "all"), "/dev/null"].map((path) => {
      const all = Array.from({ length: runs }, () => measure(`${command} --jobs 2 -o ${path}`, folder));
      return all.sort((one, other) => one.share - other.share)[runs >> 1];
    });
    rmSync(out, { recursive: true });
    const speedUp = 1 / (written.share + (1 - written.share) / 8);
    const percent = ({ share }) => `${Math.round(share * 100)}%`;
    printRow(
      name,
      `${(written.total / 1000).toFixed(2)} s`,
      percent(written),
      percent(discarded),
      `${speedUp.toFixed(1)}×`,
    );
  }
}

function measure(command, cwd) {
  const { status, stderr } = spawnSync(process.execPath, [RUNNER, ...command.split(" ")], {
    cwd,
    env: ENVIRONMENT,
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${command} failed:\n${stderr}`);
  const [main, total] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { share: main / total, total };
}
