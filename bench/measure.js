import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const COMMAND = fileURLToPath(new URL("../bin/streamop.cjs", import.meta.url));
/** Loading extra certificates would triple Node's start-up time. */
export const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

const PRELUDE = `streamop() { '${process.execPath}' '${COMMAND}' "$@"; }; `;
/** Peers spell numbers and dates their own way, so results are compared by their rows and by sampled last values. */
const DIGEST = `cat $OUT/* | awk -F'[,:]' 'NR % 997 == 0 { sum += $NF * (NR % 89) } END { printf "%d %.3f", NR, sum }'`;
const HAS_TIME = succeeds("env time -f %M true");

export function succeeds(command) {
  return spawnSync("bash", ["-c", command], { stdio: "ignore" }).status === 0;
}

/** Runs a shell command that writes to the folder $OUT, which is in memory where that can be. */
export function measure(command, cwd, { digests = false } = {}) {
  const out = mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "streamop-bench-"));
  const options = { cwd, env: { ...ENVIRONMENT, OUT: out }, encoding: "utf8" };
  const [program, ...args] = [
    ...(HAS_TIME ? ["time", "-f", "%M"] : []),
    "bash",
    "-o",
    "pipefail",
    "-c",
    PRELUDE + command,
  ];
  try {
    const start = performance.now();
    const { status, stderr } = spawnSync(program, args, options);
    const seconds = (performance.now() - start) / 1000;
    if (status !== 0) throw new Error(`${command} failed:\n${stderr}`);
    const megabytes = HAS_TIME ? Math.round(Number(stderr.trim().split("\n").at(-1)) / 1024) : "?";
    return { seconds, megabytes, digest: digests ? spawnSync("bash", ["-c", DIGEST], options).stdout : undefined };
  } finally {
    rmSync(out, { recursive: true });
  }
}

/** Runs the commands in turns, so that a busy moment slows all alike. Gives each one's median run. */
export function inTurns(commands, cwd, { runs, digests }) {
  const rounds = Array.from({ length: runs }, (_, round) =>
    commands.map((command) => measure(command, cwd, { digests: digests && round === 0 })),
  );
  return commands.map((_, index) => {
    const own = rounds.map((round) => round[index]).sort((left, right) => left.seconds - right.seconds);
    return { ...own[runs >> 1], digest: rounds[0][index].digest };
  });
}

export function printRow(...cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeader(...cells) {
  printRow(...cells);
  printRow(...cells.map(() => "---"));
}
