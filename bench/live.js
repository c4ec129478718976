// A demux on a pipe: how soon it answers, what it costs while silent, and whether its memory grows. Linux only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { COMMAND, ENVIRONMENT } from "./measure.js";

const TIMED_MESSAGES = 10_000;
const IDLE_SECONDS = 5;
const MESSAGES_FOR_A_ROW = 20;

function start(stdout) {
  return spawn(process.execPath, [COMMAND, "demux", "--ports", "1"], {
    env: ENVIRONMENT,
    stdio: ["pipe", stdout, "inherit"],
  });
}

const message = (time) => `{"time":${time},"value":1.5,"c1":true}\n`;
const processorMilliseconds = ({ pid }) => Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
const residentMegabytes = ({ pid }) =>
  Math.round(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024);

export async function latency() {
  const child = start("pipe");
  const delays = [];
  for (let time = 0, due = 0; time <= TIMED_MESSAGES; time++, due++) {
    if (due > performance.now()) await sleep(1);
    const sent = performance.now();
    child.stdin.write(message(time));
    await once(child.stdout, "data");
    // The first waits for the process to start.
    if (time > 0) delays.push(performance.now() - sent);
    else due = performance.now();
  }
  delays.sort((left, right) => left - right);
  const at = (share) => delays[Math.floor(delays.length * share)].toFixed(2);
  console.log(
    `from a line to its result, at 1,000 a second: ${at(0.5)} ms at the median, ${at(0.99)} ms at the 99th percentile`,
  );
  const before = processorMilliseconds(child);
  await sleep(IDLE_SECONDS * 1000);
  console.log(
    `processor time in ${IDLE_SECONDS} idle seconds: ${(processorMilliseconds(child) - before).toFixed(1)} ms`,
  );
  child.stdin.end();
}

export async function endurance({ rows }) {
  const child = start("ignore");
  const total = rows * MESSAGES_FOR_A_ROW;
  const sizes = [];
  for (let time = 0; time < total;) {
    let text = "";
    for (const end = time + 1000; time < end; time++) text += message(time);
    if (!child.stdin.write(text)) await once(child.stdin, "drain");
    if (time >= (total / 5) * (sizes.length + 1)) sizes.push(residentMegabytes(child));
  }
  child.stdin.end();
  console.log(`memory after each fifth of ${total.toLocaleString("en")} messages: ${sizes.join(", ")} MB`);
}
