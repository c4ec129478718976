import { readFileSync } from "node:fs";
import { expect } from "chai";
import { Demultiplexer, Join, makeNumberJoin, StateError } from "../../dist/index.js";

const tagged = (port, time, value) => ({ port, time, value });

describe("serialized state", () => {
  it("keeps through JSON the values that JSON lacks", () => {
    const value = { odd: [NaN, -Infinity, -0, 2n ** 70n], when: new Date(5), marked: ["$", "bigint", "1"] };
    const [first, second] = [0, 1].map(() => new Join("join", ["any", "any"]));
    first.receiveData({ time: 3n, value }, 0);
    second.restore(JSON.parse(JSON.stringify(first.serialize()))).receiveData({ time: 3, value: null }, 1);
    expect(second.execute()[0]).to.eql([{ time: 3n, value }]);
  });

  it("fits only the configuration that it came from", () => {
    const changes = [{}, { how: "left" }, { tolerance: 1 }, { tolerance: 2 }, { by: "id" }, { shift: 1 }, { since: 1 }];
    const operators = [
      ...changes.map((options) => makeNumberJoin("join", 2, options)),
      makeNumberJoin("join", 3),
      new Join("join", ["number", "boolean"]),
      new Demultiplexer("demux", 1, "number"),
      new Demultiplexer("demux", 1, "number", { otherwise: true }),
    ];
    for (const from of operators)
      for (const to of operators.filter((other) => other !== from))
        expect(() => to.restore(from.serialize())).to.throw(StateError, "another configuration");
  });

  describe("of format version 1", () => {
    const saved = JSON.parse(readFileSync(new URL("../../fixtures/state/library-v1.json", import.meta.url), "utf8"));

    it("goes on with a join that has held and reordered messages", () => {
      const join = makeNumberJoin("join", 2, { match: "linear", lateness: [2, 0] }).restore(saved.join);
      join.receive(tagged("i2", 8, 80));
      expect(join.takeTagged(true)).to.eql([
        tagged("o1", 5, NaN),
        tagged("o2", 5, 50),
        tagged("o1", 6, 3),
        tagged("o2", 6, 60),
      ]);
      expect(join.stats().outputs).to.eql({ o1: 3, o2: 3 });
    });

    it("is saved again as version 2, which goes on alike", () => {
      const make = () => makeNumberJoin("join", 2, { match: "linear", lateness: [2, 0] });
      const migrated = make().restore(saved.join).serialize();
      expect([saved.join.version, migrated.version]).to.eql([1, 2]);
      expect(migrated.operator).to.have.keys("cursors", "outputTimes");
      const [old, fresh] = [saved.join, migrated].map((state) => make().restore(state));
      for (const join of [old, fresh]) join.receive(tagged("i2", 8, 80));
      expect(fresh.finish()).to.eql(old.finish());
      expect(() => make().restore({ ...migrated, version: 3 })).to.throw(StateError, "format version 3");
    });

    it("goes on with a demultiplexer that holds a control", () => {
      const demux = new Demultiplexer("demux", 1, "any", { hold: true }).restore(saved.demux);
      expect(demux.finish()).to.eql([[{ time: 20n, value: { mode: "climb" } }]]);
    });
  });
});
