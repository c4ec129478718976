// streamop against the tools that its users would otherwise reach for.
import { inputsOf } from "./inputs.js";
import { inTurns, printHeader, printRow, succeeds } from "./measure.js";

const polars = (code) => `python -c "import polars as pl; ${code}"`;
const polarsOn = (file, steps) => polars(`col = pl.col; pl.scan_csv('${file}').${steps}.sink_csv('$OUT/all')`);
const duckdb = (query, format) => `duckdb -c "copy (${query}) to '$OUT/all' (${format})"`;
const PORTS = [1, 2, 3];

const PROBES = {
  Polars: polars("pass"),
  DuckDB: "duckdb --version",
  "GNU join": "join --version",
  "GNU sort": "sort --version",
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
  "route-csv": {
    streamop: "streamop demux imu.csv --route 'hit=abs(az - 9.81) > 1 and ax > 0' -o hit=$OUT/all",
    Polars: polarsOn("imu.csv", "filter((col('az') - 9.81).abs() > 1, col('ax') > 0)"),
    DuckDB: duckdb("from 'imu.csv' where abs(az - 9.81) > 1 and ax > 0", "header"),
  },
  "join-linear": {
    streamop: "streamop join imu-ns.csv env-ns.csv --match linear > $OUT/all",
    Polars: polarsOn(
      "imu-ns.csv",
      "join_asof(pl.scan_csv('env-ns.csv').with_columns(col('time').alias('since'), pl.all().shift(-1).name.prefix('next_')), on='time').drop_nulls()" +
        ".with_columns(share=(col('time') - col('since')) / (col('next_time') - col('since')))" +
        ".select('time', 'ax', 'ay', 'az', *[col(name) + (col('next_' + name) - col(name)) * col('share') for name in ('temp', 'pressure')])",
    ),
  },
  "window-csv": {
    streamop: "streamop window imu.csv --every 1s > $OUT/all",
    Polars: polarsOn(
      "imu.csv",
      "group_by(col('time') // 1000 * 1000, maintain_order=True).agg(col('ax', 'ay', 'az').mean())",
    ),
    DuckDB: duckdb(
      "select time // 1000 * 1000 as start, avg(ax), avg(ay), avg(az) from 'imu.csv' group by start order by start",
      "header",
    ),
  },
  "select-csv": {
    streamop: "streamop select imu.csv --add 'g=sqrt(ax*ax + ay*ay + az*az)' > $OUT/all",
    Polars: polarsOn(
      "imu.csv",
      "with_columns(g=(col('ax') * col('ax') + col('ay') * col('ay') + col('az') * col('az')).sqrt())",
    ),
    DuckDB: duckdb("select *, sqrt(ax*ax + ay*ay + az*az) g from 'imu.csv'", "header"),
  },
  "merge-csv": {
    streamop: "streamop merge imu.csv env.csv > $OUT/all",
    Polars: polars(
      "columns = ('ax', 'ay', 'az', 'temp', 'pressure'); " +
        "tagged = lambda name, own: pl.scan_csv(name + '.csv').select(pl.lit(name).alias('port'), 'time', *[one if one in own else pl.lit(None, pl.Float64).alias(one) for one in columns]); " +
        "tagged('imu', columns[:3]).merge_sorted(tagged('env', columns[3:]), 'time').sink_csv('$OUT/all')",
    ),
  },
  "sort-csv": {
    streamop: "streamop demux unsorted.csv --route true --sort -o o1=$OUT/all",
    "GNU sort": "(head -1 && LC_ALL=C sort -s -t, -k1,1 -S 150M) < unsorted.csv > $OUT/all",
    Polars: polarsOn("unsorted.csv", "sort('time', maintain_order=True)"),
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
