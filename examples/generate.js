// Writes the data for check.sh into a folder: four recordings, and tagged messages in no order.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [folder] = process.argv.slice(2);

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const write = (path, lines) => writeFileSync(join(folder, path), `${lines.join("\n")}\n`);
const series = (count, step) =>
  Array.from({ length: count }, (_, index) => `${1700000000000 + index * step + below(3)},${below(1000)}`);

for (const name of ["flight 1", "flight 2", "flight 3", "flight 4"]) {
  mkdirSync(join(folder, "archive", name), { recursive: true });
  write(`archive/${name}/camera.csv`, ["time,exposure", ...series(3000, 33)]);
  write(`archive/${name}/imu.csv`, ["time,ax", ...series(10000, 10)]);
}

// Times one nanosecond apart, which doubles cannot tell apart; some are missing on a port, and some repeat.
function shuffledMessages(ports) {
  const message = (port, step) => {
    const value = port.startsWith("c") ? below(2) === 0 : below(1000);
    return `{"port":"${port}","time":1700000000.${String(step).padStart(9, "0")},"value":${value}}`;
  };
  return ports
    .flatMap((port) => Array.from({ length: 6000 }, () => [below(1e9), message(port, below(3000))]))
    .sort(([left], [right]) => left - right)
    .map(([, line]) => line);
}

write("join.ndjson", shuffledMessages(["i1", "i2"]));
write("demux.ndjson", shuffledMessages(["i1", "c1", "c2"]));
