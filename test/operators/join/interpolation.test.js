import { appendFileSync } from "node:fs";
import { expect } from "chai";
import fc from "fast-check";
import { Join, pipeline } from "../../../dist/index.js";
import { folderWith, lines } from "../../support/command.js";

const LEAD = lines("time,n", "1,a");
const json = (...records) => lines(...records.map((record, index) => JSON.stringify({ time: index * 2, ...record })));
const flagsOf = (requests) => requests.map((request) => ` --interpolate ${request}`).join("");

/** Joins halfway between two records. */
function halfway(text, ...requests) {
  return folderWith({ "t.csv": LEAD, q: text }).run(`join t.csv q --match linear${flagsOf(requests)}`);
}

function joined(type, interpolate, from, to, share = 0.5) {
  const join = new Join("j", ["number", type], { match: "linear", interpolate });
  join.receiveData({ time: share * 8, value: 0 }, 0);
  join.receiveData({ time: 0, value: from }, 1);
  join.receiveData({ time: 8, value: to }, 1);
  return join.finish()[1][0].value;
}

describe("--interpolate", () => {
  for (const [header, from, to, requests, expected] of [
    ["a,b,c,d", "178,350,-170,10", "-176,20,170,350", ["a,b,c,d=degrees"], "-179,5,180,0"],
    ["a,b,c,d", "090,090,5,x", "110,,NaN,7", ["a,b,c,d=degrees"], "100,,,x"],
    ["a,b,c", "2.0,2,2", "5,,4", ["A,b=hold"], "2.0,2,3"],
    ["a,b", "1,1", "3,3", ["q=hold", "q.b=linear"], "1,2"],
    ['"yaw,deg"', "350", "20", ["yaw,deg=degrees"], "5"],
    ["q[0],q[1],q[2],q[3]", "0,2,0,0", "0,-1,0,0", ["q=slerp"], "0,1,0,0"],
    ["w,x,y,z", "1,0,0,0", "1,0,,0", ["w,x,y,z=slerp"], ",,,"],
    ["w,x,y,z", "1,0,0,0", "0,0,0,0", ["w,x,y,z=slerp"], ",,,"],
    ["r,v", '"[1,0,0,0]","[350,350]"', '"[-1,0,0,0]","[20,20]"', ["r=slerp", "v[1]=degrees"], '"[1,0,0,0]","[185,5]"'],
  ])
    it(`gives ${expected} for ${requests.join(" ")}`, () => {
      const { stderr, stdout } = halfway(lines(`time,${header}`, `0,${from}`, `2,${to}`), ...requests);
      expect([stdout.split("\n")[1], stderr]).to.deep.equal([`1,a,${expected}`, ""]);
    });

  it("reaches into objects within arrays", () => {
    const text = json({ poses: [{ yaw: 350, x: 350 }] }, { poses: [{ x: 20, yaw: 20 }] });
    expect(halfway(text, "poses[0].yaw=degrees").stdout).to.match(/yaw"+:5,"+x"+:185/);
  });

  for (const names of ["qw,qx,qy,qz", "q[0],q[1],q[2],q[3]", "o.x,o.y,o.z,o.w", "Quat1,Quat2,Quat3,Quat4"])
    it(`warns of ${names}, with advice that works`, () => {
      const text = lines(`time,${names}`, "0,1,0,0,0", "2,-1,0,0,0");
      const [, advice] = /--interpolate '?(\S+=slerp)/.exec(halfway(text).stderr);
      const { stderr, stdout } = halfway(text, advice);
      expect([stdout.split("\n")[1], stderr]).to.deep.equal(["1,a,1,0,0,0", ""]);
      expect(halfway(text, `${names}=linear`).stderr).to.equal("");
    });

  for (const names of ["ch0,ch1,ch2,ch3,v", "q0,q1,q2,q3,q4", "x,y,z,yaw,v"])
    it(`says nothing of ${names}`, () =>
      expect(halfway(lines(`time,${names}`, "0,1,0,0,0,0", "2,1,0,0,0,0")).stderr).to.equal(""));

  for (const [record, requests, warning] of [
    [{ q: [1, 0, 0, 0] }, [], "named like a quaternion"],
    [{ pose: { orientation: { x: 0, y: 0, z: 0, w: 1 } } }, [], "pose.orientation.w=slerp"],
    [{ heading: 1 }, ["headng=degrees"], 'no field "headng"'],
    [{ v: [1, 2] }, ["v[2]=degrees"], 'no field "v[2]"'],
    [{ v: [1, 2, 3] }, ["v=slerp"], "finds 3 fields"],
  ])
    it(`warns in JSON: ${warning}`, () =>
      expect(halfway(json(record, record), ...requests).stderr).to.include(warning));

  for (const [options, cause] of [
    ["--interpolate yaw=degrees", "needs --match linear"],
    ["--match linear --interpolate yaw", "FIELDS=HOW"],
    ["--match linear --interpolate yaw=degree", "degrees"],
    ["--match linear --interpolate yaww=hold", 'no field "yaww"'],
    ["--match linear --interpolate n=hold", "applies to q,"],
    ["--match linear --interpolate time=hold", 'no field "time"'],
    ["--match linear --interpolate v.x,v.y=slerp", "four different fields"],
    ["--match linear --interpolate v=slerp", "finds 2 fields"],
  ])
    it(`refuses ${options}`, () => {
      const folder = folderWith({ "t.csv": LEAD, "q.csv": lines("time,yaw,v.x,v.y", "0,1,1,1") });
      const { status, stderr } = folder.run(`join t.csv q.csv ${options}`);
      expect(stderr).to.include(cause);
      expect(status).to.equal(2);
    });
});

describe("interpolate in the library", () => {
  it("takes numbers and vectors as value", () => {
    expect(joined("number", { value: "degrees" }, 350, 20)).to.equal(5);
    expect(joined("vector_number", [undefined, { value: "slerp" }], [0, 1, 0, 0], [0, -1, 0, 0])).to.eql([0, 1, 0, 0]);
  });

  it("refuses what cannot apply", () => {
    const make = (options) => () => new Join("j", ["number", "number"], options);
    expect(make({ interpolate: { value: "hold" } })).to.throw('needs match: "linear"');
    expect(make({ match: "linear", interpolate: [{ value: "hold" }, undefined] })).to.throw("needs match");
    expect(make({ match: "linear", interpolate: { yaw: "hold" } })).to.throw('no interpolated port has "yaw"');
    expect(make({ match: "linear", interpolate: { value: "cubic" } })).to.throw('cannot be "cubic"');
    const state = make({ match: "linear" })().serialize();
    expect(() => make({ match: "linear", interpolate: { value: "hold" } })().restore(state)).to.throw();
  });

  it("is an option of a pipeline", async () => {
    const { path } = folderWith({ t: LEAD, q: json({ yaw: 350 }, { yaw: 20 }) });
    const run = pipeline().join([path("t"), path("q")], { match: "linear", interpolate: ["yaw=degrees"] });
    const yaws = [];
    for await (const { q } of run.records()) yaws.push(q.yaw);
    expect(yaws).to.deep.equal([5]);
  });
});

describe("interpolation against a model", () => {
  const angle = fc.integer({ min: -720, max: 720 });
  const part = fc.integer({ min: -9, max: 9 });
  const quaternion = fc.tuple(part, part, part, part).filter((parts) => parts.some(Boolean));
  const sample = fc.record({ yaw: angle, roll: angle, mode: part, x: part, r: quaternion });
  const dot = (one, other) => one.reduce((sum, value, index) => sum + value * other[index], 0);
  const unit = (parts) => parts.map((value) => value / Math.sqrt(dot(parts, parts)));

  /** Tries every way round, and then turns the result into its range. */
  function arc(from, to, share) {
    const ends = [0, 1, -1, 2, -2, 3, -3, 4, -4].map((turns) => to + turns * 360);
    const [end] = ends.sort((one, other) => Math.abs(one - from) - Math.abs(other - from));
    let result = from + (end - from) * share;
    const isSigned = from < 0 || to < 0;
    while (isSigned ? result <= -180 : result < 0) result += 360;
    while (isSigned ? result > 180 : result >= 360) result -= 360;
    return result;
  }

  /** Halves the arc until it gets there. */
  function bisect(from, to, share) {
    if (share === 0) return from;
    const middle = unit(from.map((value, index) => value + to[index]));
    return share < 0.5 ? bisect(from, middle, share * 2) : bisect(middle, to, share * 2 - 1);
  }

  function expectModel(got, from, to, share) {
    const radians = (arc(from.roll, to.roll, share) * Math.PI) / 180;
    expect([got.yaw, got.mode]).to.deep.equal([arc(from.yaw, to.yaw, share), from.mode]);
    expect(got.x).to.equal(from.x + (to.x - from.x) * share);
    // Rounding decides between two arcs of one length, and between the two ends of a range.
    if (Math.abs(to.roll - from.roll) % 360 !== 180 && arc(from.roll, to.roll, share) % 180 !== 0)
      expect(got.roll).to.be.closeTo(radians, 1e-9);
    const product = dot(from.r, to.r);
    const expected = bisect(unit(from.r), unit(to.r.map((value) => value * Math.sign(product))), share);
    if (product !== 0) expected.forEach((value, index) => expect(got.r[index]).to.be.closeTo(value, 1e-9));
  }

  const valueOf = (given) => ({ ...given, roll: (given.roll * Math.PI) / 180 });
  const METHODS = { yaw: "degrees", roll: "radians", mode: "hold", r: "slerp" };

  it("holds for the library", () => {
    const agrees = (from, to, eighths) =>
      expectModel(joined("any", METHODS, valueOf(from), valueOf(to), eighths / 8), from, to, eighths / 8);
    fc.assert(fc.property(sample, sample, fc.integer({ min: 1, max: 7 }), agrees), { seed: 1, numRuns: 300 });
  });

  const samples = fc.sample(sample, { seed: 2, numRuns: 100 });
  const records = samples.map((given, index) => ({ time: index * 8, ...valueOf(given) }));
  const row = ({ mode, r, roll, time, x, yaw }) => [time, yaw, roll, mode, x, ...r].join();
  const nested = ({ r: [x, y, z, w], ...rest }) => JSON.stringify({ ...rest, r: { x, y, z, w } });
  for (const [form, text] of Object.entries({
    columns: lines("time,yaw,roll,mode,x,r[0],r[1],r[2],r[3]", ...records.map(row)),
    arrays: json(...records),
    objects: lines(...records.map(nested)),
  }))
    it(`holds for ${form}, over two runs`, () => {
      const folder = folderWith({ q: text.slice(0, text.length >> 1) });
      const flags = flagsOf(Object.entries(METHODS).map((entry) => entry.join("=")));
      const args = `join q --every 1 --match linear${flags} --state state -o out.ndjson`;
      expect(folder.run(args).status).to.equal(0);
      appendFileSync(folder.path("q"), text.slice(text.length >> 1));
      expect(folder.run(`${args} --finish`).stderr).to.equal("");
      const written = folder.read("out.ndjson").trimEnd().split("\n");
      expect(written).to.have.length(99 * 8 + 1);
      for (const { q: got, time } of written.map((line) => JSON.parse(line)).filter(({ time }) => time % 8 > 0)) {
        const r = got.r ? Object.values(got.r) : [0, 1, 2, 3].map((index) => got[`r[${index}]`]);
        expectModel({ ...got, r }, samples[time >> 3], samples[(time >> 3) + 1], (time % 8) / 8);
      }
    });
});
