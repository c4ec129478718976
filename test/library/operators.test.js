import { expect } from "chai";
import * as streamop from "../../dist/index.js";

const { Demultiplexer, Join, PortType, makeNumberJoin } = streamop;
const at = (time, value) => ({ time, value });

function fed(join, ...streams) {
  streams.forEach((stream, port) => stream.forEach((message) => join.receiveData(message, port)));
  return join;
}

describe("Join", () => {
  it("forwards each type to the output with its port's number", () => {
    const join = new Join("join", [PortType.NUMBER, PortType.BOOLEAN, PortType.VECTOR_NUMBER, PortType.VECTOR_BOOLEAN]);
    const streams = [7.5, false, [1, NaN], [true]].map((value) => [at(4, value)]);
    expect(fed(join, ...streams).execute()).to.eql(streams);
    expect(join.execute()).to.eql([[], [], [], []]);
  });

  it("keeps what may still match, and cleans up what cannot", () => {
    const join = fed(new Join("join", ["any", "any"]), [at(1, "A"), at(2, "B"), at(3, "C")]);
    expect(join.execute()).to.eql([[], []]);
    expect(fed(join, [], [at(2, "X")]).execute()).to.eql([[at(2, "B")], [at(2, "X")]]);
    expect(join.stats().ports.i1).to.eql({ read: 3, used: 1, pending: 1, dropped: { unmatched: 1 } });
  });

  it("compares times exactly, be they numbers or bigints", () => {
    const large = 1_700_000_000_000_000_001n;
    const join = fed(
      makeNumberJoin("join", 2),
      [at(5, 1), at(large, 2), at(large + 1n, 3)],
      [at(5n, 4), at(large + 1n, 5)],
    );
    expect(join.finish()).to.eql([
      [at(5, 1), at(large + 1n, 3)],
      [at(5n, 4), at(large + 1n, 5)],
    ]);
    const shifted = fed(makeNumberJoin("join", 2, { shift: [0.1, 0] }), [at(0.2, 1)], [at(0.3, 2)]);
    expect(shifted.finish()).to.eql([[at(0.3, 1)], [at(0.3, 2)]]);
  });

  it("reads durations in the unit of the times, and gives source times", () => {
    const join = makeNumberJoin("join", 2, { tolerance: "2ms", timeUnit: "us", sourceTimes: true });
    const [, matched] = fed(join, [at(0, 1), at(4001, 2)], [at(2000, 3)]).finish();
    expect(matched).to.eql([{ time: 0, value: 3, sourceTime: 2000 }]);
  });

  it("interpolates the numbers in objects and arrays, and takes all else from the earlier", () => {
    const join = new Join("join", ["any", "any"], { match: "linear", tolerance: 5, by: "id" });
    fed(join, [at(1, { id: 7 })], [at(0, { id: 7, at: [0, 8], mode: "a" }), at(4, { id: 7, at: [4, 0], mode: "b" })]);
    expect(join.finish()[1]).to.eql([at(1, { id: 7, at: [1, 6], mode: "a" })]);
  });

  it("copies a vector, so that the caller may fill it again", () => {
    const vector = [1];
    const join = fed(streamop.makeVectorNumberJoin("join", 2), [at(1, vector)]);
    vector[0] = 2;
    expect(fed(join, [], [at(1, vector)]).execute()).to.eql([[at(1, [1])], [at(1, [2])]]);
  });

  it("holds no more state after many messages than after few", () => {
    const join = makeNumberJoin("join", 2);
    for (let time = 0; time < 10_000; time += 2) fed(join, [at(time, 0)], [at(time + 1, 0)]).execute();
    expect(join.serialize().messages).to.have.lengthOf.below(5);
  });

  it("has a factory for each type", () => {
    const names = ["makeNumberJoin", "makeBooleanJoin", "makeVectorNumberJoin", "makeVectorBooleanJoin"];
    expect(names.map((name) => streamop[name]("join", 3).portTypes)).to.eql(
      ["number", "boolean", "vector_number", "vector_boolean"].map((type) => [type, type, type]),
    );
  });
});

describe("Demultiplexer", () => {
  it("routes to every output whose control is true, and drops the rest", () => {
    const demux = new Demultiplexer("demux", 3, PortType.NUMBER);
    ["100", "011", "111", "000"].forEach((bits, time) => {
      demux.receiveData(at(time, time * 2));
      [...bits].forEach((bit, port) => demux.receiveControl(at(time, bit === "1"), port));
    });
    demux.receiveData(at(1, 99));
    expect(demux.execute()).to.eql([
      [at(0, 0), at(2, 4)],
      [at(1, 2), at(2, 4)],
      [at(1, 2), at(2, 4)],
    ]);
    expect(demux.stats().ports.i1.dropped).to.eql({ unrouted: 1, late: 1 });
    expect(demux.stats().outputs).to.eql({ o1: 2, o2: 2, o3: 2 });
  });

  it("waits for all controls", () => {
    const demux = new Demultiplexer("demux", 2);
    demux.receiveData(at(1, "x"));
    demux.receiveControl(at(1, true), 0);
    expect(demux.execute()).to.eql([[], []]);
    demux.receiveControl(at(1, false), 1);
    expect(demux.execute()).to.eql([[at(1, "x")], []]);
  });

  it("holds a control until its next message", () => {
    const demux = new Demultiplexer("demux", 1, PortType.NUMBER, { hold: true, otherwise: true });
    for (const time of [0, 2, 4]) demux.receiveData(at(time, time));
    for (const time of [1, 3]) demux.receiveControl(at(time, time === 1), 0);
    expect(demux.finish()).to.eql([[at(2, 2)], [at(4, 4)]]);
  });
});

describe("the library's errors", () => {
  const makers = {
    PortTypeError: [
      () => new Join("join", ["number", "text"]),
      () => new Join("join", ["number", undefined]),
      () => new Join("join", 2),
      () => new Demultiplexer("demux", 2, "text"),
    ],
    PortCountError: [
      () => new Join("join", ["number"]),
      ...[1, 2.5, -1, 1025, NaN].map((count) => () => makeNumberJoin("join", count)),
      () => new Demultiplexer("demux", 0),
    ],
    UsageError: [
      ...[
        { tolerence: 1 },
        { match: "closest" },
        { tolerance: "2ms" },
        { tolerance: -1 },
        { lateness: NaN },
        { shift: [1] },
        { oneToOne: true },
        { every: 0 },
        { since: 2, until: 2 },
      ].map((options) => () => makeNumberJoin("join", 2, options)),
      ...[{ match: "linear" }, { how: "left" }, { hold: true, match: "nearest" }].map(
        (options) => () => new Demultiplexer("demux", 1, "any", options),
      ),
    ],
  };
  for (const [name, all] of Object.entries(makers)) {
    it(`refuses a configuration with a ${name}`, () => {
      for (const make of all) expect(make).to.throw(streamop[name]).with.property("name", name);
    });
  }

  const makeJoin = () => new Join("join", ["number", "vector_boolean"], { duplicates: "error", lateness: 2 });
  const damaged = (change) => (join) => join.restore({ ...fed(makeJoin(), [at(9, 9)]).serialize(), ...change });
  const misuses = {
    UnknownPortError: [
      ...[2, -1, 0.5, "0", undefined].map((port) => (join) => join.receiveData(at(2, 1), port)),
      (join) => join.receive({ port: "c1", ...at(2, 1) }),
    ],
    ValueTypeError: [
      ...[at(2, "1"), at(2, null), at(2, [1]), at(NaN, 1), at("2", 1), at(1e19, 1), at(10n ** 19n, 1), null].map(
        (message) => (join) => join.receiveData(message, 0),
      ),
      (join) => join.receiveData(at(2, [true, 1]), 1),
      (join) => join.receive(null),
    ],
    DuplicateTimeError: [(join) => join.receiveData(at(1, 2), 0)],
    StateError: [
      (join) => join.restore(makeNumberJoin("join", 2).serialize()),
      (join) => join.restore(null),
      ...[{ version: 3 }, { messages: [] }, { operator: {} }, { outputs: [] }].map(damaged),
    ],
  };
  for (const [name, all] of Object.entries(misuses)) {
    it(`leaves the operator unchanged after a ${name}`, () => {
      const join = fed(makeJoin(), [at(1, 1)]);
      const before = join.serialize();
      for (const misuse of all) expect(() => misuse(join)).to.throw(streamop[name]);
      expect(join.serialize()).to.eql(before);
      expect(fed(join, [], [at(1, [true])]).finish()).to.eql([[at(1, 1)], [at(1, [true])]]);
    });
  }

  it("checks a demultiplexer's ports and controls", () => {
    const demux = new Demultiplexer("demux", 2);
    expect(() => demux.receiveControl(at(1, true), 2)).to.throw(streamop.UnknownPortError);
    expect(() => demux.receiveData(at(1, 1), 1)).to.throw(streamop.UnknownPortError);
    expect(() => demux.receiveControl(at(1, 1), 0)).to.throw(streamop.ValueTypeError);
    demux.finish();
    expect(() => demux.receiveData(at(1, 1))).to.throw(streamop.UsageError, "finished");
  });

  it("gives the results before a gap that is too long, and then refuses the gap", () => {
    const stream = [at(0, 1), at(5000, 2), at(1e9, 3)];
    const join = fed(makeNumberJoin("join", 2, { every: 1 }), stream, stream);
    expect(join.execute()[0]).to.have.lengthOf(5000);
    const before = join.serialize();
    expect(() => join.execute()).to.throw(streamop.LimitError, "999,995,000 rows");
    expect(() => join.finish()).to.throw(streamop.LimitError);
    expect(join.serialize()).to.eql(before);
  });
});
