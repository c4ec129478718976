import { expect } from "chai";
import { Refills } from "../../dist/pipeline/refills.js";
import { each, ENVIRONMENT, folderWith, TINY_ENVIRONMENT } from "../support/command.js";

describe("refills", () => {
  /** `inputs` has that of each port. */
  function engineWith(queued, input = {}, inputs = [...queued.keys()]) {
    const readers = [...new Set(inputs)].map((index) => ({ index, input, status: "open" }));
    return {
      readers,
      mapping: { ports: inputs.map((input) => ({ input })) },
      operator: { queuedAt: (port) => queued[port] },
    };
  }

  /** The inputs of a round's steps. Each step queues so many messages. */
  function roundOf(refills, queued, added) {
    return Array.from(refills.round(), ({ index }) => {
      queued[index] += added;
      return index;
    });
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

  it("move on from an input that queues nothing, and leave out those that are not open", () => {
    const queued = Array(8).fill(0);
    const engine = engineWith(queued);
    for (const reader of engine.readers) if (reader.index !== 5) reader.status = "ended";
    expect(roundOf(Refills.of(engine), queued, 0)).to.deep.equal(Array(6).fill(5));
  });

  it("do not read an input for one port while another has plenty", () => {
    const queued = [...Array(8).fill(90), 0];
    expect(roundOf(Refills.of(engineWith(queued, {}, [0, 1, 2, 3, 4, 5, 6, 7, 7])), queued, 90)).to.deep.equal([]);
  });

  it("stay within --max-buffer where rows grow wider", () => {
    const widening = `time,v\n${each(3000, (row) => `${row},`)}${each(200, (row) => `${3000 + row * 500},${"x".repeat(2000)}`)}`;
    const folder = folderWith({ dense: `time,v\n${each(100_000, (row) => `${row},1`)}`, widening });
    const others = Array.from({ length: 7 }, (_, input) => `f${input}=widening`).join(" ");
    expect(folder.run(`merge dense ${others} --max-buffer 1MB -o out`)).to.include({ status: 0, stderr: "" });
  });

  it("stop at an error, which the next in that file must not replace", () => {
    const good = `time,v\n${each(20_000, (row) => `${row},1`)}`;
    const bad = `time,v\n${each(20_000, (row) => `${row < 299 ? row : row === 299 ? 15_000 : `soon${row}`},1`)}`;
    const others = Array.from({ length: 7 }, (_, input) => `f${input}=good`).join(" ");
    expect(folderWith({ bad, good }).run(`join ${others} bad --match backward --max-buffer 100kB`).stderr).to.include(
      "bad:302:",
    );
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
