// streamop against the tools that its users would otherwise reach for.
import { inputsOf } from "./inputs.js";
import { inTurns, printHeader, printRow, succeeds } from "./measure.js";

const polars = (code) => `python -c "import polars as pl; ${code}"`;
const duckdb = (query, format) => `duckdb -c "copy (${query}) to '$OUT/all' (${format})"`;
const PORTS = [1, 2, 3];

const PROBES = {
  Polars: polars("pass"),
  DuckDB: "duckdb --version",
  "GNU join": "join --version",
  mawk: "mawk -W version",
};

function polarsJoin(format, left, right) {
  const scan = (file) => `pl.scan_${format}('${file}').set_sorted('time')`;
  return polars(`${scan(left)}.join(${scan(right)}, on='time', maintain_order='left').sink_${format}('$OUT/all')`);
}

function tableJoin(left, right) {
  return {
    streamop: `streamop join ${left} ${right} > $OUT/all`,
    "GNU join": `LC_ALL=C join --header -t, ${left} ${right} > $OUT/all`,
    Polars: polarsJoin("csv", left, right),
    DuckDB: duckdb(`from '${left}' join '${right}' using (time) order by time`, "header"),
  };
}

const WORKLOADS = {
  "join-csv": tableJoin("imu.csv", "env.csv"),
  "join-iso": tableJoin("imu-iso.csv", "env-iso.csv"),
  "join-asof": {
    streamop: "streamop join imu-ns.csv env-ns.csv --match backward > $OUT/all",
    Polars: polars(
      "pl.scan_csv('imu-ns.csv').join_asof(pl.scan_csv('env-ns.csv'), on='time').drop_nulls().sink_csv('$OUT/all')",
    ),
    DuckDB: duckdb("from 'imu-ns.csv' asof join 'env-ns.csv' using (time) order by time", "header"),
  },
  "join-ndjson": {
    streamop: "streamop join imu.ndjson env.ndjson > $OUT/all",
    Polars: polarsJoin("ndjson", "imu.ndjson", "env.ndjson"),
    DuckDB: duckdb(
      "select time, imu.value imu, env.value env from 'imu.ndjson' imu join 'env.ndjson' env using (time) order by time",
      "format json",
    ),
  },
  "demux-csv": {
    streamop: "streamop demux routed.csv --out-dir $OUT",
    mawk: `mawk -F, -v out=$OUT '${PORTS.map((port) => `$${port + 2} { print $1 FS $2 > (out "/${port}") }`).join(" ")}' routed.csv`,
    Polars: polars(
      `rows = pl.scan_csv('routed.csv'); pl.collect_all([rows.filter(pl.col(f'c{port}') == 1).select('time', 'value').sink_csv(f'$OUT/{port}', lazy=True) for port in (${PORTS})])`,
    ),
  },
  "demux-ndjson": {
    streamop: "cat messages.ndjson | streamop demux --ports 3 > $OUT/all",
    DuckDB: duckdb(
      "with message as materialized (from read_json('messages.ndjson', columns = {port: 'varchar', time: 'bigint', value: 'json'})) " +
        "select replace(control.port, 'c', 'o') port, time, data.value from message data join message control using (time) " +
        "where data.port = 'i1' and control.port <> 'i1' and control.value = 'true' order by time, port",
      "format json",
    ),
  },
};

export function peers({ folder, rows, runs, only }) {
  const installed = Object.keys(PROBES).filter((name) => succeeds(PROBES[name]));
  printHeader("workload", "streamop", ...installed, "share of the best peer's time");
  for (const [name, commands] of Object.entries(WORKLOADS).filter(([name]) => name.includes(only))) {
    inputsOf(commands.streamop, folder, rows);
    const entrants = ["streamop", ...installed.filter((peer) => commands[peer])];
    const results = inTurns(
      entrants.map((entrant) => commands[entrant]),
      folder,
      { runs, digests: true },
    );
    const [ours, ...theirs] = results;
    const dissenter = entrants.find((_, index) => results[index].digest !== ours.digest);
    if (dissenter) throw new Error(`${name}: the result of ${dissenter} differs from streamop's`);
    const cells = ["streamop", ...installed].map((entrant) => results[entrants.indexOf(entrant)]);
    const share =
      theirs.length > 0 ? (ours.seconds / Math.min(...theirs.map(({ seconds }) => seconds))).toFixed(2) : "";
    printRow(name, ...cells.map((cell) => (cell ? `${cell.seconds.toFixed(2)} s, ${cell.megabytes} MB` : "")), share);
  }
}
