import { Readable } from "node:stream";
import { expect } from "chai";
import { createTransform, Demultiplexer, makeNumberJoin, runOperator, ValueTypeError } from "../../dist/index.js";

const tagged = (port, time, value) => ({ port, time, value });
const MESSAGES = [tagged("i1", 1, 10), tagged("i2", 1, 20), tagged("i1", 2, 30)];
const ADAPTERS = {
  runOperator: (operator, messages, options) => Readable.from(runOperator(operator, messages, options)).toArray(),
  createTransform: (operator, messages, options) =>
    Readable.from(messages).pipe(createTransform(operator, options)).toArray(),
};

for (const [name, run] of Object.entries(ADAPTERS)) {
  describe(name, () => {
    const makeJoin = () => makeNumberJoin("join", 2, { how: "left", duplicates: "first" });

    it("gives the results by time and then by port", async () => {
      expect(await run(makeJoin(), MESSAGES)).to.eql([tagged("o1", 1, 10), tagged("o2", 1, 20), tagged("o1", 2, 30)]);
    });

    it("takes the end as a pause if asked to", async () => {
      const join = makeJoin();
      expect(await run(join, MESSAGES, { finish: false })).to.have.lengthOf(2);
      expect(await run(join, [tagged("i2", 2, 40)])).to.eql([tagged("o1", 2, 30), tagged("o2", 2, 40)]);
    });

    it("chains operators", async () => {
      const messages = [tagged("i1", 1, 5), tagged("c1", 1, true), tagged("c2", 1, true)];
      const routed = await run(new Demultiplexer("demux", 2), messages);
      expect(await run(makeJoin(), routed)).to.eql([tagged("o1", 1, 5), tagged("o2", 1, 5)]);
    });

    it("fails with a typed error at what is no message", async () => {
      for (const bad of [0, "", tagged("i1", 1, "ten")])
        expect(await run(makeJoin(), [bad]).catch((error) => error)).to.be.instanceOf(ValueTypeError);
    });
  });
}

describe("tagged results", () => {
  it("are yielded before the next message is asked for", async () => {
    const source = MESSAGES.values();
    await runOperator(makeNumberJoin("join", 2), source).next();
    expect([...source]).to.eql(MESSAGES.slice(2));
  });

  it("carry the output's name, whatever the message had", () => {
    const join = makeNumberJoin("join", 2);
    MESSAGES.slice(0, 2).forEach((message, port) => join.receiveData(message, port));
    expect(join.takeTagged().map(({ port }) => port)).to.eql(["o1", "o2"]);
  });
});
