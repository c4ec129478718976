// What each feature costs for a byte of input, beside the plain run that is most like it.
import { statSync } from "node:fs";
import { inputsOf } from "./inputs.js";
import { inTurns, printHeader, printRow } from "./measure.js";

const PLAIN = {
  "join-csv": "join imu.csv env.csv",
  "join-asof": "join imu-ns.csv env-ns.csv --match backward",
  "join-ndjson": "join imu.ndjson env.ndjson",
  "demux-csv": "demux routed.csv",
  "select-csv": "select imu.csv --add 'g=sqrt(ax*ax + ay*ay + az*az)'",
  "window-csv": "window imu.csv --every 1s",
};

const FEATURES = {
  "join-csv": {
    CRLF: "join imu-crlf.csv env-crlf.csv",
    semicolons: "join imu-semicolon.csv env-semicolon.csv",
    "all cells quoted": "join imu-quoted.csv env-quoted.csv",
    "logger dates": "join imu-dotted.csv env-dotted.csv",
    "a named zone": "join imu-dotted.csv env-iso.csv --zone i1=Atlantic/Reykjavik",
    "--types": "join imu.csv env.csv --types vector_number",
    "--by": "join a=devices.csv b=devices.csv --by id --match backward",
    "CSV to NDJSON": "join imu.csv env.csv --to ndjson",
    "CSV to Parquet": "join imu.csv env.csv --to parquet",
    "CSV to gzip": "join imu.csv env.csv -o $OUT/all.gz",
    "700 columns": "join a=wide.csv b=wide.csv",
    "32 inputs": `join ${Array.from({ length: 32 }, (_, input) => `n${input}=part.csv`).join(" ")}`,
    "300 inputs": `join ${Array.from({ length: 300 }, (_, input) => `n${input}=piece.csv`).join(" ")}`,
    "--how outer": "join imu.csv env.csv --how outer",
    "--every": "join imu.csv env.csv --every 20ms",
    "--lateness": "join imu.csv env.csv --lateness 1s",
    "--duplicates last": "join imu.csv env.csv --duplicates last",
    "--shift": "join imu.csv env.csv --shift env=10ms",
    "--drift": "join imu.csv env.csv --drift env=20ppm --match backward",
    "--rejects": "join imu.csv env.csv --rejects $OUT/rejects",
    "--state": "join imu.csv env.csv --state $OUT/state",
    "--stamp": "select imu.csv --stamp",
    "--output-zone": "join imu.csv env.csv --output-time iso --output-zone Europe/Berlin",
    "--match during, 100 rows each": "join imu.csv spans.csv --match during",
    "--jobs 1": "join imu.csv env.csv --jobs 1",
  },
  "join-asof": {
    "--match nearest": "join imu-ns.csv env-ns.csv --match nearest",
    "5,000 keys in --match nearest":
      "join a=fleet.csv b=fleet.csv --shift b=3ms --by id --match nearest --tolerance 5m",
    "--match linear": "join imu-ns.csv env-ns.csv --match linear",
    "--interpolate": "join imu-ns.csv env-ns.csv --match linear --interpolate temp=degrees",
    "--interpolate with slerp": "join imu-ns.csv attitude.csv --match linear --interpolate qx,qy,qz,qw=slerp",
    "--one-to-one, 1 interval": "join imu-ns.csv env-ns.csv --one-to-one --tolerance 20ms",
    "--one-to-one, 100 intervals": "join imu-ns.csv env-ns.csv --one-to-one --tolerance 2s",
  },
  "join-ndjson": {
    "NDJSON to CSV": "join imu.ndjson env.ndjson --to csv",
    "JSON with spaces": "join spaced.ndjson env.ndjson",
    "JSON with changing keys": "join changing.ndjson env.ndjson",
    "JSON with ever-new keys": "join ids.ndjson env.ndjson",
    "30 optional keys to CSV": "join sparse.ndjson env.ndjson --to csv",
    "30 optional keys in mean(*)": "window sparse.ndjson --every 10s",
    "arrays interpolated": "join env.ndjson imu.ndjson --match linear --shift env=3ms",
    "ever-new keys interpolated": "join env.ndjson ids.ndjson --match linear --shift env=3ms",
    "ever-new keys and --interpolate":
      "join env.ndjson headings.ndjson --match linear --shift env=3ms --interpolate yaw=degrees",
    "8 key lists in --add": "select optional.ndjson --add 'sum=sensor0 + sensor1 + sensor2'",
    "8 key lists in mean(*)": "window optional.ndjson --every 10s",
    "8 key lists and 5,000 keys in mean(*)": "window optional.ndjson --every 1h --by id",
    "40 kinds of record in mean(*)": "window kinds.ndjson --every 1m",
    "numbers in strings": "select strings.ndjson --add 'f=value*1.8 + 32'",
    "a tenth of rows malformed": "join damaged.ndjson env.ndjson --on-error skip",
    "--line": "join prefixed.ndjson env.ndjson --line 'i1={topic} {}'",
  },
  "demux-csv": {
    "--route": "demux routed.csv --route 'hot=value > 22' --route 'both=c1 && c2' --otherwise rest",
    "--split-by": "demux devices.csv --split-by id",
    "256 ports": "demux ports.csv",
  },
  "select-csv": {
    "prev()": "select imu.csv --add 'd=ax - prev(ax)'",
    "moving_mean()": "select imu.csv --add 'm=moving_mean(ax, 1s)'",
    "moving_mean() with exponents": "select imu-exponents.csv --add 'm=moving_mean(ax, 1s)'",
    "moving_mean() of 17 digits": "select imu-doubles.csv --add 'm=moving_mean(ax, 1s)'",
    "5,000 keys in prev()": "select fleet.csv --by id --add 'd=temp - prev(temp)'",
    "5,000 keys in moving_mean()": "select fleet.csv --by id --add 'm=moving_mean(temp, 10m)'",
    "5,000 keys in moving_max()": "select fleet.csv --by id --add 'm=moving_max(temp, 10m)'",
    "a new key every 15 rows in prev()": "select visits.csv --by id --add 'd=temp - prev(temp)'",
    "hour() of dates": "select imu-iso.csv --add 'h=hour(time)'",
    "a text compared": `select devices.csv --where 'id == "unit1"'`,
    "a text matched by =~": "select devices.csv --where 'id =~ /^unit1[0-4]$/'",
    "time - prev(time) of dates": "select imu-iso.csv --add 'dt=time-prev(time)'",
    "time - prev(time) in ns": "select imu-ns.csv --add 'dt=time-prev(time)'",
    "a date moved": "select imu-iso.csv --add 'due=time+90s'",
    "a text added beside numbers": `select imu.csv --add 'site="lab"' --add 'x=ax*2' --add 'y=ay*3'`,
    "fill() of NaN in three fields": "select imu-nan.csv --add 'x=fill(ax)' --add 'y=fill(ay)' --add 'z=fill(az)'",
    "text functions": "select devices.csv --add 'name=upper(id)'",
  },
  "window-csv": {
    "window --by": "window devices.csv --every 1m --by id",
    "5,000 keys in --every": "window fleet.csv --every 1h --by id",
    "5,000 keys in --gap": "window fleet.csv --gap 4m --by id",
    "5,000 keys in integral()": "window fleet.csv --every 1h --by id --agg 'integral(temp)'",
    "5,000 keys in change()": "window fleet.csv --every 1h --by id --agg 'change(temp)'",
    "5,000 keys, sessions of 3 rows": "window fleet.csv --gap 1m --by id --agg 'mean(temp)'",
    "a new key every 15 rows in --gap": "window visits.csv --gap 30s --by id --agg 'mean(temp)'",
    "windows of 4 rows": "window imu.csv --every 40ms",
    "the same with --keep-empty": "window imu.csv --every 40ms --keep-empty",
    "--gap, 10 rows each": "window imu.csv --gap 15ms --agg 'duration(),mean(ax)'",
    "--while and --by, 2 rows each": "window devices.csv --while 'temp > 20' --by id",
    "--while, 2 rows each": "window imu.csv --while 'ax > 0'",
    "--runs of text, 1 row each": "window devices.csv --runs id",
    "windows of an hour": "window imu.csv --every 1h",
    "dates that end in CET": "window imu-cet.csv --every 1s --zone Europe/Berlin",
    "a tenth of the rows late": "window imu-late.csv --every 1s",
    "30% of the cells empty": "window imu-gaps.csv --every 1s",
    "20% of the cells NaN": "window imu-nan.csv --every 1s",
    "the same with --null": "window imu-nan.csv --every 1s --null NaN",
    "times of day": "window imu-clock.csv --every 1s",
    "a text field in mean(*)": "window devices.csv --every 100ms",
    "arrays in mean(*)": "window imu.ndjson --every 1s",
    "median()": "window imu.csv --every 1s --agg 'median(ax)'",
    "median(*) of an hour": "window imu.csv --every 1h --agg 'median(*)'",
    "5,000 keys in median()": "window fleet.csv --every 1h --by id --agg 'median(temp)'",
    "median(*) of 19 digits": "window imu-digits.csv --every 1s --agg 'median(*)'",
    "integral()": "window imu.csv --every 1s --agg 'integral(ax)'",
    "integral() of 17 digits": "window imu-doubles.csv --every 1s --agg 'integral(ax)'",
    plot: "plot imu.csv -o $OUT/all.html",
  },
};

export function features({ folder, rows, runs, only }) {
  const bytesOf = (args) => inputsOf(args, folder, rows).reduce((sum, path) => sum + statSync(path).size, 0);
  const outputOf = (args) => (args.includes(" -o ") ? "" : args.startsWith("demux") ? "--out-dir $OUT" : "-o $OUT/all");
  const commandOf = (args) => `streamop ${args} ${outputOf(args)}`;
  printHeader("feature", "MB/s", "beside", "time for a byte");
  for (const [plain, group] of Object.entries(FEATURES)) {
    const chosen = Object.entries(group).filter(([name]) => name.includes(only));
    if (chosen.length === 0) continue;
    const all = [PLAIN[plain], ...chosen.map(([, args]) => args)];
    const sizes = all.map(bytesOf);
    const [base, ...costs] = inTurns(all.map(commandOf), folder, { runs }).map(
      ({ seconds }, index) => seconds / sizes[index],
    );
    chosen.forEach(([name], index) =>
      printRow(name, Math.round(1e-6 / costs[index]), plain, `${(costs[index] / base).toFixed(2)}×`),
    );
  }
}

export function sort({ folder, rows }) {
  const args = "demux shuffled.csv --route true --sort --duplicates keep -o /dev/null";
  const [path] = inputsOf(args, folder, rows);
  const [{ seconds, megabytes }] = inTurns([`streamop ${args}`], folder, { runs: 1 });
  console.log(
    `--sort of ${Math.round(statSync(path).size / 1e6)} MB in random order: ${seconds.toFixed(1)} s, ${megabytes} MB`,
  );
}
