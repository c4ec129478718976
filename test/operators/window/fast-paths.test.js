import { expect } from "chai";
import fc from "fast-check";
import { Scalar } from "../../../dist/core/expressions/scalar.js";
import { Sum } from "../../../dist/core/expressions/sum.js";
import { Vector } from "../../../dist/core/expressions/vector.js";
import { Arena } from "../../../dist/core/rows/arena.js";
import { Instant } from "../../../dist/core/time/instant.js";
import { Quantile, Share } from "../../../dist/operators/window/aggregates/quantile.js";
import { folderWith, lines } from "../../support/command.js";
import { holds } from "../../support/decode.js";

describe("the terms of an integral", () => {
  const ticks = fc.oneof(
    fc.bigInt(0n, 10n ** 27n),
    fc.bigInt(0n, 10n ** 7n).map((whole) => whole * 10n ** 6n),
    ...[3n, 9n, 17n].map((digits) => fc.bigInt(0n, 10n ** digits).map((whole) => whole * 10n ** 9n)),
  );
  const decimal = fc.tuple(fc.integer(), fc.nat(9)).map(([units, places]) => (units / 10 ** places).toFixed(places));
  const value = fc.oneof(
    decimal.map(Scalar.ofDigits),
    fc.double({ min: -1e9, max: 1e9, noNaN: true }).map(Scalar.ofNumber),
  );

  it("are the same on doubles as on bigints", () => {
    const anyPlaces = fc.constantFrom(0, 3, 6, 9);
    holds(2000, fc.array(fc.tuple(value, ticks, ticks, anyPlaces)), anyPlaces, (terms, places) => {
      const [quick, plain] = [new Sum(), new Sum()];
      for (const [scalar, start, length, dropped] of terms) {
        const whole = Instant.of(start + length).wholeSince(Instant.of(start), 10 ** dropped);
        if (!quick.addShortProduct(scalar, whole, places + 9 - dropped)) quick.addProduct(scalar, length, places + 9);
        plain.addProduct(scalar, length, places + 9);
      }
      expect(quick.save()).to.deep.equal(plain.save());
      expect(quick.toNumber()).to.equal(plain.toNumber());
    });
  });
});

describe("the sum of a window of short decimals", () => {
  const spell = (units, places) => {
    const digits = String(units < 0n ? -units : units).padStart(places + 1, "0");
    return `${units < 0n ? "-" : ""}${places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits}`;
  };
  const windowOf = (mostDigits) => {
    const most = 10n ** BigInt(mostDigits) - 1n;
    const value = fc.record({ units: fc.noBias(fc.bigInt(-most, most)), places: fc.nat(1) });
    const odd = fc.record({ at: fc.nat(), places: fc.nat(6), isEmpty: fc.boolean() });
    return fc
      .tuple(fc.array(value, { minLength: 14, maxLength: 70, size: "max" }), fc.option(odd))
      .map(([values, one]) => (one ? values.with(one.at % values.length, { ...values[0], ...one }) : values));
  };

  it("is the exact one, wherever a longer or an empty cell stands, and however large they are", () => {
    const windows = fc.sample(fc.oneof(...[3, 8, 13, 14, 15].map(windowOf)), { seed: 1970, numRuns: 1500 });
    const rows = windows.flatMap((values, start) =>
      values.map(({ isEmpty, places, units }, row) => `${start * 100 + row},${isEmpty ? "" : spell(units, places)}`),
    );
    const { stdout } = folderWith({ a: lines("time,x", ...rows) }).run("window a --every 100 --agg sum(x),count(x)");
    const expected = windows.map((values, start) => {
      const present = values.filter(({ isEmpty }) => !isEmpty);
      const total = present.reduce((sum, { places, units }) => sum + units * 10n ** BigInt(6 - places), 0n);
      return [start * 100, Number(spell(total, 6)), present.length];
    });
    const records = stdout.split("\n").slice(1, -1);
    expect(records.map((record) => record.split(",").map(Number))).to.deep.equal(expected);
  });
});

describe("the sum of a window with gaps", () => {
  it("is exact beyond what a double holds", () => {
    const rows = Array.from({ length: 82 }, (_, time) => `${time},${time % 2 ? "" : "999999999999999"}`);
    const { stdout } = folderWith({ a: lines("time,x", ...rows) }).run("window a --every 80 --agg s=sum(x)");
    expect(stdout).to.equal(lines("time,s", "0,39999999999999960", "80,999999999999999"));
  });

  it("is exact where large values cancel", () => {
    const cells = [...Array(21).fill("999999999999999"), "", ...Array(21).fill("-999999999999999")];
    const folder = folderWith({ a: lines("time,x", ...cells.map((cell, time) => `${time},${cell}`), "100,1") });
    expect(folder.run("window a --every 100 --agg s=sum(x)").stdout).to.equal(lines("time,s", "0,0", "100,1"));
  });
});

describe("a quantile of short decimals", () => {
  const values = fc.tuple(fc.nat(14), fc.nat(13)).chain(([digits, mostPlaces]) => {
    const units = fc.noBias(fc.integer({ min: -(10 ** digits), max: 10 ** digits }));
    return fc.array(fc.tuple(units, fc.nat(mostPlaces)), { minLength: 1, maxLength: 40, size: "max" });
  });
  const share = fc.constantFrom("0", "0.5", "0.25", "0.9", "0.999", "0.333333", "0.123456789012345", "1");

  it("is the same on doubles as on bigints, by which one that was saved goes", () => {
    const vector = new Vector(new Arena());
    holds(3000, values, share, (all, text) => {
      const scalars = all.map(([units, places]) => Scalar.ofDigits((units / 10 ** places).toFixed(places)));
      scalars.forEach((scalar, index) => vector.put(index, scalar));
      const [quick, plain] = [0, 1].map(() => new Quantile(new Share(text), { bytes: 0 }));
      quick.add(vector, 0, scalars.length);
      const [numbers, long] = quick.save();
      plain.load([numbers.toSorted((one, other) => one - other), long]);
      expect(quick.result().number).to.deep.equal(plain.result().number);
    });
  });
});

describe("a sum that has lost its term of many places", () => {
  it("comes back to doubles", () => {
    const sum = new Sum();
    const [tiny, usual] = [Scalar.ofDigits("1e-30"), Scalar.ofDigits("1.5")];
    for (const sign of [1, -1]) sum.add(tiny.tag, tiny.number, tiny.value, sign);
    for (let count = 0; count < 100; count++) sum.add(usual.tag, usual.number, undefined);
    expect([sum.large, sum.toNumber()]).to.eql([0n, 150]);
  });
});

describe("a quantile of decimals that share their doubles", () => {
  // Their doubles cancel, so only the digits give these medians. The longest are more than the kernel reads.
  const cells = [
    "-1.000000000000000001e+0",
    "1.000000000000000005e+0",
    "1.00000000000000000300001",
    "-1",
    "-1.000000000000000009",
    "1",
  ];
  const rows = cells.map((cell, time) => `${time},${cell}`);

  it("goes by the digits of each window alone", () => {
    const windows = [9, 5, 7, 3].flatMap((digit, at) => [`${at},-1`, `${at},1.00000000000000000${digit}`]);
    const { stdout } = folderWith({ a: lines("time,x", ...windows) }).run("window a --every 1 --agg m=median(x)");
    expect(stdout).to.equal(lines("time,m", "0,4.5e-18", "1,2.5e-18", "2,3.5e-18", "3,1.5e-18"));
  });

  for (const [count, median] of [
    [2, "2e-18"],
    [3, "1"],
    [4, "1.500005e-18"],
    [6, "0"],
  ]) {
    it(`goes by the digits of ${count}, in one run and across a pause`, () => {
      const folder = folderWith({ a: lines("time,x", ...rows.slice(0, count - 1)) });
      const args = "window a --every 10 --agg m=median(x)";
      const first = folder.run(`${args} --state state`).stdout;
      folder.write("a", lines("time,x", ...rows.slice(0, count)));
      const outputs = [first + folder.run(`${args} --state state --finish`).stdout, folder.run(args).stdout];
      for (const output of outputs) expect(Number(output.split(",").at(-1))).to.equal(Number(median));
    });
  }
});

describe("the values that a median keeps", () => {
  it("count only until the result, in each window that it serves", () => {
    const [usage, vector] = [{ bytes: 0 }, new Vector(new Arena())];
    const median = new Quantile(new Share("0.5"), usage);
    for (const text of ["1.5", "7"]) {
      vector.put(0, Scalar.ofDigits(text));
      median.add(vector, 0, 1);
      expect([usage.bytes, median.result().number, usage.bytes]).to.eql([8, Number(text), 0]);
      median.clear();
    }
  });

  it("count for eight bytes each, wherever batches end", () => {
    const rows = Array.from({ length: 20_000 }, (_, time) => `${time},${time % 97}`);
    const { run } = folderWith({ a: lines("time,x", ...rows) });
    const statuses = [100, 160].map((limit) => run(`window a --agg median(x) --max-buffer ${limit}KiB`).status);
    expect(statuses).to.deep.equal([1, 0]);
  });
});

describe("codes under a star", () => {
  it("are no numbers, while other strings of JSON that spell one are", () => {
    const log = lines('{"time":1,"x":"007"}', '{"time":2,"x":"4"}', '{"time":3,"x":"2"}');
    expect(folderWith({ log }).run("window log --every 10 --agg sum(*)").stdout).to.equal(lines('{"time":0,"x":6}'));
  });
});

describe("warnings of text among the numbers of *", () => {
  it("come in the order of their windows, not of their fields", () => {
    const { run } = folderWith({ a: lines("time,a,b", "0,1,1", "1,1,x", "2,x,1", "3,1,1") });
    expect(run("window a --every 1").stderr.match(/a:\d/g)).to.deep.equal(["a:3", "a:4"]);
  });
});

describe("windows of keys that take turns", () => {
  it("keep thousands apart", () => {
    const keys = 4100;
    const rows = Array.from({ length: keys * 6 }, (_, time) => `${time},k${time % keys},${time % keys}`);
    const { stdout } = folderWith({ a: lines("time,id,x", ...rows) }).run(
      `window a --every ${keys * 3} --by id --agg count(),min(x),max(x)`,
    );
    const windows = [0, keys * 3].flatMap((start) =>
      Array.from({ length: keys }, (_, key) => `${start},k${key},3,${key},${key}`),
    );
    expect(stdout).to.equal(lines("time,id,count,x_min,x_max", ...windows));
  });
});
