// The benchmark's inputs. Each is written when it is first needed, and the same size gives the same bytes.
import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import { join } from "node:path";

const START = 1_700_000_000_000;
let seed;

function random() {
  seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
  return seed / 2 ** 32;
}

const reading = (centre, spread) => (centre + (random() - 0.5) * spread).toFixed(4);
const swing = () => ((random() - 0.5) * 40) / 9;
const motion = () => [reading(0, 4), reading(0, 4), reading(9.81, 4)];
const weather = () => [reading(21, 10), reading(1013, 40)];
const flag = () => random() < 0.4;
const numbers = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const someSensors = (share, count = 30) =>
  numbers(count, (sensor) => (random() < share ? `,"sensor${sensor}":${reading(21, 10)}` : "")).join("");

const epoch = (row) => START + row * 10;
const iso = (row) => new Date(epoch(row)).toISOString();
const dotted = (row) => iso(row).replace(/(\d+)-(\d+)-(\d+)T(.*)Z/, "$3.$2.$1 $4");
const jittered = (step) => (row) => BigInt(START) * 1_000_000n + BigInt(Math.floor((row + random() / 5) * step));

const plain = (cells) => `${cells.join(",")}\n`;
const STYLES = {
  "": { time: epoch, spell: plain },
  "-iso": { time: iso, spell: plain },
  "-dotted": { time: dotted, spell: plain },
  "-crlf": { time: epoch, spell: (cells) => `${cells.join(",")}\r\n` },
  "-semicolon": { time: epoch, spell: (cells) => `${cells.join(";")}\n` },
  "-quoted": { time: epoch, spell: (cells) => `"${cells.join('","')}"\n` },
};

/** A log that has lost a tenth of its rows. */
const lossy = (line) => (row) => (random() < 0.1 ? "" : line(row));

/** By file name: its header, its share of the rows, and the text of one row. */
const INPUTS = {
  "imu-ns.csv": ["time,ax,ay,az\n", 1, (row) => plain([jittered(5e6)(row), ...motion()])],
  "env-ns.csv": ["time,temp,pressure\n", 1 / 4, (row) => plain([jittered(20e6)(row), ...weather()])],
  "attitude.csv": [
    "time,qx,qy,qz,qw\n",
    1 / 4,
    (row) => plain([jittered(20e6)(row), ...numbers(4, () => reading(0, 1))]),
  ],
  "imu-exponents.csv": [
    "time,ax,ay,az\n",
    1 / 2,
    (row) => plain([epoch(row), ...numbers(3, () => swing().toExponential(6))]),
  ],
  "imu-doubles.csv": ["time,ax,ay,az\n", 1 / 2, (row) => plain([epoch(row), ...numbers(3, swing)])],
  "imu-gaps.csv": [
    "time,ax,ay,az\n",
    1,
    (row) => plain([epoch(row), ...motion().map((cell) => (random() < 0.3 ? "" : cell))]),
  ],
  "imu-nan.csv": [
    "time,ax,ay,az\n",
    1,
    (row) => plain([epoch(row), ...motion().map((cell) => (random() < 0.2 ? "NaN" : cell))]),
  ],
  "imu-clock.csv": ["time,ax,ay,az\n", 1, (row) => plain([iso(row).slice(11, -1), ...motion()])],
  "imu-digits.csv": [
    "time,ax,ay,az\n",
    1 / 2,
    (row) => plain([epoch(row), ...numbers(3, () => swing().toExponential(18))]),
  ],
  "imu-cet.csv": ["time,ax,ay,az\n", 1, (row) => plain([iso(row).replace(/T(.*)Z/, " $1 CET"), ...motion()])],
  "imu-late.csv": [
    "time,ax,ay,az\n",
    1,
    (row) => plain([epoch(row) - (row > 9 && random() < 0.1 ? 35 : 0), ...motion()]),
  ],
  "spans.csv": ["start,end,name\n", 1 / 100, (row) => plain([epoch(row * 100), epoch(row * 100 + 70), `run${row}`])],
  "kinds.ndjson": [
    "",
    1 / 4,
    (row) => {
      const kind = Math.floor(random() * 40);
      return `{"time":${epoch(row)},"kind":"k${kind}"${numbers(5, (signal) => `,"k${kind}s${signal}":${reading(21, 10)}`).join("")}}\n`;
    },
  ],
  "imu.ndjson": ["", 1 / 2, lossy((row) => `{"time":${epoch(row)},"value":[${motion()}]}\n`)],
  "env.ndjson": ["", 1 / 2, lossy((row) => `{"time":${epoch(row)},"value":${reading(21, 10)}}\n`)],
  "strings.ndjson": ["", 1 / 2, lossy((row) => `{"time":${epoch(row)},"value":"${reading(21, 10)}"}\n`)],
  "spaced.ndjson": ["", 1 / 2, lossy((row) => `{"time" : ${epoch(row)}, "value" : [${motion().join(", ")}]}\n`)],
  "prefixed.ndjson": ["", 1 / 2, lossy((row) => `plant/imu {"time":${epoch(row)},"value":[${motion()}]}\n`)],
  "changing.ndjson": [
    "",
    1 / 2,
    lossy((row) => `{"time":${epoch(row)},"sensor${Math.floor(random() * 20)}":[${motion()}]}\n`),
  ],
  "ids.ndjson": ["", 1 / 2, lossy((row) => `{"time":${epoch(row)},"id${row}":[${motion()}]}\n`)],
  "headings.ndjson": [
    "",
    1 / 2,
    lossy((row) => `{"time":${epoch(row)},"yaw":${reading(0, 360)},"id${row}":[${motion()}]}\n`),
  ],
  "sparse.ndjson": ["", 1 / 8, (row) => `{"time":${epoch(row)}${someSensors(row === 0 ? 1 : 0.3)}}\n`],
  "optional.ndjson": [
    "",
    1 / 2,
    (row) => `{"time":${epoch(row)},"id":"unit${Math.floor(random() * 5000)}"${someSensors(0.7, 3)}}\n`,
  ],
  "damaged.ndjson": [
    "",
    1 / 2,
    lossy((row) => `{"time":${epoch(row)},"value":[${motion()}${row % 10 === 9 ? "" : "]}"}\n`),
  ],
  "routed.csv": [
    "time,value,c1,c2,c3\n",
    1,
    (row) => plain([epoch(row), reading(21, 10), ...numbers(3, () => +flag())]),
  ],
  "messages.ndjson": [
    "",
    1 / 4,
    (row) =>
      [["i1", reading(21, 10)], ...numbers(3, (port) => [`c${port + 1}`, flag()])]
        .map(([port, value]) => `{"port":"${port}","time":${epoch(row)},"value":${value}}\n`)
        .join(""),
  ],
  "devices.csv": [
    "time,id,temp,pressure\n",
    1,
    (row) => plain([epoch(row), `unit${Math.floor(random() * 50)}`, ...weather()]),
  ],
  "fleet.csv": [
    "time,id,temp,pressure\n",
    1,
    (row) => plain([epoch(row), `unit${Math.floor(random() * 5000)}`, ...weather()]),
  ],
  "visits.csv": [
    "time,id,temp,pressure\n",
    1,
    (row) => plain([epoch(row), `visit${Math.floor(row / 15 + random() * 300)}`, ...weather()]),
  ],
  "wide.csv": [
    plain(["time", ...numbers(700, (column) => `x${column}`)]),
    1 / 200,
    (row) => plain([epoch(row), ...numbers(700, () => reading(0, 4))]),
  ],
  "part.csv": ["time,temp,pressure\n", 1 / 16, (row) => plain([epoch(row), ...weather()])],
  "piece.csv": ["time,temp,pressure\n", 1 / 128, (row) => plain([epoch(row), ...weather()])],
  "ports.csv": [
    plain(["time", "value", ...numbers(256, (port) => `c${port + 1}`)]),
    1 / 20,
    (row) => plain([epoch(row), reading(21, 10), ...numbers(256, () => +(random() < 0.01))]),
  ],
  // Multiplying by a number that shares no factor with the modulus gives each row a time of its own.
  "unsorted.csv": [
    "time,ax,ay,az\n",
    1,
    (row) => plain([epoch(Number((BigInt(row) * 2_654_435_761n) % 2n ** 32n)), ...motion()]),
  ],
  "shuffled.csv": ["time,ax,ay,az\n", 5.6, () => plain([epoch(Math.floor(random() * 1e9)), ...motion()])],
};
for (const [suffix, { time, spell }] of Object.entries(STYLES)) {
  INPUTS[`imu${suffix}.csv`] = [spell(["time", "ax", "ay", "az"]), 1, lossy((row) => spell([time(row), ...motion()]))];
  INPUTS[`env${suffix}.csv`] = [
    spell(["time", "temp", "pressure"]),
    1,
    lossy((row) => spell([time(row), ...weather()])),
  ];
}

/** Writes the inputs that a command names, if they are not there, and returns their paths, one for each mention. */
export function inputsOf(command, folder, rows) {
  mkdirSync(folder, { recursive: true });
  return (command.match(/[\w-]+\.(csv|ndjson)/g) ?? []).map((name) => {
    const path = join(folder, name);
    if (!existsSync(path)) write(path, name, rows);
    return path;
  });
}

function write(path, name, rows) {
  const [header, share, line] = INPUTS[name];
  const descriptor = openSync(`${path}.part`, "w");
  seed = name.startsWith("env") ? 2 : 1;
  let text = header;
  for (let row = 0; row < rows * share; row++) {
    text += line(row);
    if (text.length < 1 << 20) continue;
    writeSync(descriptor, text);
    text = "";
  }
  writeSync(descriptor, text);
  closeSync(descriptor);
  renameSync(`${path}.part`, path);
}
