"""Compares select and window with pandas: `npm run check:pandas`, with a `python` on the PATH that has pandas.

The logs are generated, with empty cells, equal times and gaps, and each crosses one of Berlin's clock changes.
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

COMMAND = ["node", str(Path(__file__).resolve().parents[2] / "bin" / "streamop.cjs")]
ZONE = "Europe/Berlin"
ROWS = 4000
AGGREGATES = {
    "count(x)": lambda x: x.count(),
    "sum(x)": lambda x: x.sum(min_count=1),
    "mean(x)": lambda x: x.mean(),
    "min(x)": lambda x: x.min(),
    "max(x)": lambda x: x.max(),
    "first(x)": lambda x: x.first(),
    "last(x)": lambda x: x.last(),
    "std(x)": lambda x: x.std(),
    "median(x)": lambda x: x.median(),
    "quantile(x, 0.9)": lambda x: x.quantile(0.9),
    "count()": lambda x: x.size(),
}
AGG = [f"--agg=`{name}`={name}" for name in AGGREGATES]


def make_log(start, seed):
    random = np.random.default_rng(seed)
    steps = random.choice([0, 250, 30_000, 60_000, 300_000, 9_000_000], ROWS, p=[0.15, 0.1, 0.3, 0.3, 0.147, 0.003])
    times = pd.Timestamp(start, tz=ZONE) + pd.to_timedelta(steps.cumsum(), unit="ms")
    assert times[0].utcoffset() != times[-1].utcoffset()
    columns = {
        "key": random.choice(["a", "b", "c"], ROWS),
        "mode": np.array(["idle", "run", "stop"])[(random.random(ROWS) < 0.05).cumsum() % 3],
        "x": np.where(random.random(ROWS) < 0.15, np.nan, random.normal(20, 30, ROWS).round(3)),
    }
    return pd.DataFrame(columns, index=times.rename("time"))


def summarise(groups):
    return pd.DataFrame({name: aggregate(groups) for name, aggregate in AGGREGATES.items()})


def with_rows(summary):
    return summary[summary["count()"] > 0].reset_index()


def by_label(log, labels):
    rows = log.reset_index().groupby(labels.to_numpy())
    return summarise(rows.x).assign(time=rows.time.first())


def window_cases(log):
    for every, rule in [("15m", "15min"), ("1h", "1h"), ("1d", "1D"), ("1mo", "MS")]:
        summary = summarise(log.x.resample(rule))
        yield ["--every", every], with_rows(summary)
        yield ["--every", every, "--keep-empty"], summary.reset_index()
        keyed = with_rows(summarise(log.groupby([pd.Grouper(freq=rule), "key"]).x))
        places = {key: place for place, key in enumerate(log.key.unique())}
        yield ["--every", every, "--by", "key"], keyed.sort_values(
            ["time", "key"], key=lambda column: column.map(places) if column.name == "key" else column
        )
    yield ["--by", "key"], summarise(log.groupby("key", sort=False).x).reset_index()
    yield ["--runs", "mode"], by_label(log, (log["mode"] != log["mode"].shift()).cumsum())
    yield ["--gap", "5m"], by_label(log, (log.index.to_series().diff() > pd.Timedelta("5min")).cumsum())
    holds = log.x > 0
    yield ["--while", "x > 0"], by_label(log[holds.to_numpy()], (~holds).cumsum()[holds.to_numpy()])


def select_cases(log):
    for by in [[], ["--by", "key"]]:
        groups = log.groupby(log.key.to_numpy() if by else np.zeros(len(log))).x
        wanted = {"prev(x)": groups.shift(), "fill(x)": groups.ffill(), "x - prev(x)": groups.diff()}
        for name in ["mean", "sum", "min", "max"]:
            for length, rule in [("1m", "1min"), ("2h", "2h")]:
                wanted[f"moving_{name}(x, {length})"] = groups.transform(lambda x: x.rolling(rule).agg(name))
        wanted |= {"hour(time)": log.index.hour, "day(time)": log.index.day, "weekday(time)": log.index.weekday + 1}
        frame = pd.DataFrame({"time": log.index} | {name: column.to_numpy() for name, column in wanted.items()})
        yield by, [f"--add=`{name}`={name}" for name in wanted], frame


def differences(args, wanted):
    output = subprocess.run([*COMMAND, *args, "--zone", ZONE], check=True, stdout=subprocess.PIPE, text=True).stdout
    got = pd.read_csv(io.StringIO(output), float_precision="round_trip")
    if len(got) != len(wanted):
        return [f"{len(got)} rows, and pandas has {len(wanted)}"]
    got["time"] = pd.to_datetime(got.time, utc=True, format="ISO8601")
    return [name for name in wanted if not agree(got[name], wanted[name])]


def agree(got, wanted):
    if pd.api.types.is_numeric_dtype(wanted):
        return np.allclose(got, wanted, rtol=1e-11, atol=1e-10, equal_nan=True)
    return got.tolist() == wanted.tolist()


def main():
    outcomes = []
    for seed, start in enumerate(["2024-03-29", "2024-10-25"]):
        log = make_log(start, seed)
        cases = [("window", flags, AGG, wanted) for flags, wanted in window_cases(log)]
        cases += [("select", *case) for case in select_cases(log)]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "log.csv"
            log.rename(index=lambda time: time.isoformat(timespec="milliseconds")).to_csv(path)
            for command, flags, fields, wanted in cases:
                found = differences([command, str(path), *flags, *fields], wanted)
                print("DIFFERS" if found else "same   ", start, command, *flags, *found)
                outcomes.append(not found)
    print(f"{sum(outcomes)} of {len(outcomes)} agree with pandas {pd.__version__}")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
