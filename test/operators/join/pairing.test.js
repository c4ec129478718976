import { expect } from "chai";
import fc from "fast-check";
import { CHANGING_LOGS } from "../../support/changing-json.js";
import { folderWith, lines } from "../../support/command.js";
import { holdsInTime, outcomeOf, outcomeRowByRow } from "../../support/making.js";

const LEAD = lines("time,n", ...Array.from({ length: 120 }, (_, index) => `${(index * 1.3).toFixed(1)},${index}`));

describe("pairing the parts of two rows", () => {
  for (const [what, log] of Object.entries(CHANGING_LOGS))
    it(`gives the bytes of its twin, for ${what}`, () =>
      holdsInTime(150, log, fc.boolean(), async (log, isTiny) => {
        const folder = folderWith({ lead: LEAD, log });
        const args = ["join", folder.path("lead"), folder.path("log"), "--match=linear", "--to=ndjson"];
        expect(await outcomeOf(folder, args, isTiny)).to.eql(await outcomeRowByRow(folder, args));
      }));

  const COUNT = 900;
  const joined = (valueAt, count = COUNT) => {
    const log = Array.from({ length: count }, (_, index) => JSON.stringify({ time: index * 2, ...valueAt(index) }));
    const lead = Array.from({ length: count - 1 }, (_, index) => index * 2 + 1);
    const { stderr, stdout } = folderWith({ lead: lines("time", ...lead), log: lines(...log) }).run(
      "join lead log --match linear --to ndjson",
    );
    const records = stdout.trim().split("\n");
    return { stderr, values: records.map((record) => JSON.parse(record).log) };
  };

  it("follows each id to its new place, and empties the one that goes", () => {
    const tracks = (index) => ({ [`id${index}`]: { x: 1 }, [`id${index + 1}`]: { x: 3 } });
    const { values } = joined((index) => ({ tracks: tracks(index) }));
    const wanted = (index) => ({ tracks: { [`id${index}`]: { x: null }, [`id${index + 1}`]: { x: 2 } } });
    expect(values).to.eql(Array.from({ length: COUNT - 1 }, (_, index) => wanted(index)));
  });

  it("takes keys and objects that are too large for the kernel", () => {
    const wide = (value) => Object.fromEntries(Array.from({ length: 6000 }, (_, key) => [`k${key}`, value]));
    const large = (index) => (index < 850 ? { ["k".repeat(100_000)]: index } : { ["k".repeat(9)]: [wide(index)] });
    const isLarge = (index) => [800, 801, 850, 851].includes(index);
    const { values } = joined((index) => (isLarge(index) ? large(index) : { [`id${index}`]: 1 }));
    expect([values[800], values[850]]).to.eql([large(800.5), large(850.5)]);
  });

  const four = (...keys) => Object.fromEntries(keys.map((key) => [key, 1]));
  for (const [late, named] of [
    [four("imu_w", "imu_X", "imu_y", "imu_z"), "imu_w, imu_X"],
    [four("q0", "q1", "q2", "q3"), "q0, q1"],
    ...["myquat", "orientation", "rotation", "attitude"].map((stem) => [
      { ...four("k1", "k2", "k3"), [stem]: [1, 0, 0, 0] },
      `${stem}[0]`,
    ]),
    [{ ...four("k1", "k2", "k3"), poses: [four("w", "x", "y", "z")] }, "poses[0].w"],
  ])
    it(`warns of ${named} in one late row, among ever-new keys`, () => {
      const { stderr } = joined((index) => (index === 800 ? late : four(`k${index}`, "raw", "rax", "ray")));
      expect(stderr.match(/named like a quaternion/g)).to.have.length(1);
      expect(stderr).to.include(named);
    });

  for (const [key, early, late] of [
    ["poses", [four("w_raw", "x_raw", "y_raw", "v_raw")], [four("w_raw", "x_raw", "y_raw", "z_raw")]],
    ["rotation", null, [1, 0, 0, 0]],
    ["poses", [{ raw: 1 }], [four("w", "x", "y", "z")]],
    ["poses", [four("w", "x", "y", "v")], [four("w", "x", "y", "z")]],
  ])
    it(`warns of ${key} when it is no longer ${JSON.stringify(early)}`, () => {
      const { stderr } = joined((index) => ({ [`k${index}`]: 1, [key]: index === 800 ? late : early }));
      expect(stderr.match(/named like a quaternion/g)).to.have.length(1);
    });

  it("warns of the fields that come after some rows without them", () => {
    const { stderr } = joined((index) => ({ a: index, ...(index > 50 && { o: four("w", "x", "y", "z") }) }));
    expect(stderr).to.include("o.w, o.x");
  });

  it("goes on rightly where schemas are retired, and their ids pass to others", () => {
    const keysAt = (index) => four(...Array.from({ length: 12 }, (_, place) => `\\${index >> 2}_${place}`));
    const { values } = joined((index) => ({ ...keysAt(index), a: index }), 4000);
    expect(values.map(({ a }) => a)).to.eql(Array.from({ length: 3999 }, (_, index) => index + 0.5));
    expect(values.filter((value) => Object.values(value).includes(null))).to.have.length(999);
  });

  it("blends beside an empty object and what is not finite, in an array too", () => {
    const log = lines(
      ...[0, 2, 4].map(
        (time) => `{"time":${time},"o":{},"x":${time === 2 ? "Infinity" : time},"v":[NaN,Infinity,1,1,1,1]}`,
      ),
      '{"time":6,"o":1,"x":-Infinity,"v":[null,1,NaN,Infinity,-Infinity,2]}',
    );
    const { stdout } = folderWith({ lead: lines("time", 3, 5), log }).run("join lead log --match linear --to ndjson");
    expect(stdout).to.include('"o":{},"x":Infinity,"v":[NaN,Infinity,1,1,1,1]');
    expect(stdout).to.include('"o":{},"x":-Infinity,"v":[null,Infinity,NaN,Infinity,-Infinity,1.5]');
  });

  it("keeps a number beyond all doubles beside NaN", () => {
    const log = lines(...["1e999", "1e999", "NaN"].map((first, index) => `{"time":${index * 2},"v":[${first},null]}`));
    const { stdout } = folderWith({ lead: lines("time", 1, 3), log }).run("join lead log --match linear --to ndjson");
    expect(stdout.match(/\[.*\]/g)).to.eql(["[1e999,null]", "[1e999,null]"]);
  });

  it("tells apart keys that are halves of surrogate pairs", () => {
    const { values } = joined((index) => ({ [index % 2 ? "\ud83d" : "\ud83e"]: 1 }), 9);
    expect(values.flatMap(Object.values)).to.eql(Array(8).fill(null));
  });

  it("pairs anew where only the later row has its keys in cells", () => {
    // A key with an escape is in no cell, and the rows between are no one's neighbours.
    const rows = (index) => [
      `{"time":${index * 4},"i\\u0064":1,"k${index < 400 ? index : ""}":0}`.replace(',"k":0', ""),
      `{"time":${index * 4 + 2},"${index % 2 ? "id" : "no"}":3}`,
    ];
    const indexes = Array.from({ length: 900 }, (_, index) => index);
    const files = {
      lead: lines("time", ...indexes.map((index) => index * 4 + 1)),
      log: lines(...indexes.flatMap(rows)),
    };
    const records = folderWith(files).run("join lead log --match linear --to ndjson").stdout.trim().split("\n");
    expect(records.map((record) => JSON.parse(record).log.id)).to.eql(indexes.map((index) => (index % 2 ? 2 : null)));
  });

  it("counts the quaternions of each port apart", () => {
    const log = lines(
      ...[0, 2, 4].map((time) => JSON.stringify({ time, m: Array(12).fill(four("w", "x", "y", "z")) })),
    );
    const { stderr } = folderWith({ lead: lines("time", 1, 3), a: log, b: log }).run("join lead a b --match linear");
    expect(stderr.match(/named like a quaternion/g)).to.have.length(20);
    expect(stderr.match(/Any more in \w will not be named/g)).to.have.length(2);
  });

  it("warns of a quaternion whose schema is first met as the later of two", () => {
    const { stderr } = joined((index) => (index < 800 ? four("a", "b", "c", "d") : four("qw", "qx", "qy", "qz")));
    expect(stderr).to.include("named like a quaternion");
  });

  it("warns of only ten quaternions of an input", () => {
    const { stderr } = joined((index) => ({ [`id${index}`]: four("w", "x", "y", "z") }));
    expect(stderr.match(/named like a quaternion/g)).to.have.length(10);
  });
});
