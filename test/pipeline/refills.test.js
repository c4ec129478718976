import { expect } from "chai";
import { Refills } from "../../dist/pipeline/refills.js";
import { each, ENVIRONMENT, folderWith, TINY_ENVIRONMENT } from "../support/command.js";

describe("refills", () => {
  function engineWith(queued, input = {}) {
    const readers = queued.map((_, index) => ({ index, input }));
    const mapping = { ports: queued.map((_, input) => ({ input })) };
    return { readers, mapping, operator: { queuedAt: (port) => queued[port] } };
  }

  /** The inputs of a round's steps. Each step queues so many messages. */
  function roundOf(refills, queued, added, canRead = () => true) {
    const steps = [];
    refills.begin();
    for (let reader; (reader = refills.next(canRead)); queued[reader.index] += added) steps.push(reader.index);
    return steps;
  }

  it("are for many inputs, none of which may keep the others waiting", () => {
    expect(Refills.of(engineWith([0, 0]))).to.equal(undefined);
    expect(Refills.of(engineWith(Array(8).fill(0), { isReadOnce: true }))).to.equal(undefined);
    expect(Refills.of(engineWith(Array(8).fill(0)))).to.be.instanceOf(Refills);
  });

  it("read only the inputs that are low, until they are not", () => {
    const queued = Array(8).fill(0);
    const refills = Refills.of(engineWith(queued));
    expect(roundOf(refills, queued, 90)).to.deep.equal([0, 1, 2, 3, 4, 5, 6, 7]);
    expect(roundOf(refills, queued, 90)).to.deep.equal([]);
    queued.splice(0, 4, 0, 31, 30, 5);
    expect(roundOf(refills, queued, 20)).to.deep.equal([0, 0, 2, 3, 3]);
  });

  it("move on from an input that queues nothing, or cannot be read", () => {
    const queued = Array(8).fill(0);
    const steps = roundOf(Refills.of(engineWith(queued)), queued, 0, ({ index }) => index === 5);
    expect(steps).to.deep.equal(Array(6).fill(5));
  });

  describe("of a dozen files with different rates", () => {
    const timesOf = (input) => Array.from({ length: Math.ceil(600 / (input + 1)) }, (_, row) => row * (input + 1));
    const names = Array.from({ length: 12 }, (_, input) => `f${input}`);
    const textOf = (input) =>
      `time,v\n${timesOf(input)
        .map((time) => `${time},${time + input}\n`)
        .join("")}`;
    const files = Object.fromEntries(names.map((name, input) => [name, textOf(input)]));
    const joined = (rows) =>
      `time,${names.map((name) => `${name}.v`)}\n` +
      each(rows, (time) => [time, ...names.map((_, input) => time - (time % (input + 1)) + input)].join());

    for (const [sizes, env] of Object.entries({ usual: ENVIRONMENT, tiny: TINY_ENVIRONMENT })) {
      it(`give every match, in ${sizes} batches`, () => {
        const { stdout } = folderWith(files).run(`join ${names.join(" ")} --match backward`, { env });
        expect(stdout).to.equal(joined(600));
      });

      it(`hold back an error until what comes before it is written, in ${sizes} batches`, () => {
        const folder = folderWith({ ...files, f9: files.f9.replace("\n300,", "\nsoon,") });
        const { status, stderr, stdout } = folder.run(`join ${names.join(" ")} --match backward`, { env });
        expect({ status, stdout }).to.deep.equal({ status: 1, stdout: joined(290) });
        expect(stderr).to.include("f9:32:");
      });
    }
  });
});
