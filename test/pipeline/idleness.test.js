import { expect } from "chai";
import { Idleness } from "../../dist/pipeline/idleness.js";

/** Three ports with a timeout of 100, on a clock that the test sets. */
function watchPorts() {
  const givenUp = [];
  const operator = {
    awaited: 0,
    hasWaiting: false,
    ledgers: [{ read: 0 }, { read: 0 }, { read: 0 }],
    giveUp: (port) => operator.hasWaiting && !givenUp.includes(port) && givenUp.push(port) > 0,
  };
  let now = 0;
  const idleness = new Idleness(
    operator,
    100,
    () => false,
    () => now,
  );
  function at(time, { speaker, ...changes } = {}) {
    now = time;
    if (speaker !== undefined) operator.ledgers[speaker].read++;
    Object.assign(operator, changes);
    return idleness.giveUpIfIdle();
  }
  return { at, givenUp, idleness };
}

describe("the idle timeout", () => {
  it("does not count silence that all ports share", () => {
    for (const [speaker, awaited] of [
      [0, 1],
      [1, 0],
    ]) {
      const { at, givenUp } = watchPorts();
      at(0);
      expect(at(500)).to.equal(Infinity);
      expect(at(1000, { speaker, awaited, hasWaiting: true })).to.equal(100);
      expect(at(1100)).to.equal(0);
      expect(givenUp).to.deep.equal([awaited]);
    }
  });

  it("is not put off by others that keep speaking", () => {
    const { at } = watchPorts();
    at(0, { awaited: 1 });
    at(10, { speaker: 0, hasWaiting: true });
    expect(at(60, { speaker: 0 })).to.equal(50);
    expect(at(110, { speaker: 0 })).to.equal(0);
  });

  it("starts again when the awaited port speaks", () => {
    const { at } = watchPorts();
    at(0, { speaker: 0, awaited: 1, hasWaiting: true });
    expect(at(90, { speaker: 1 })).to.equal(100);
  });

  it("gives up together the ports that fell silent together", () => {
    const { at, givenUp } = watchPorts();
    at(0, { speaker: 0, awaited: 1, hasWaiting: true });
    at(100);
    at(100, { awaited: 2 });
    expect(givenUp).to.deep.equal([1, 2]);
  });

  it("does not count time spent behind a slow reader", () => {
    const { at, idleness } = watchPorts();
    at(0, { speaker: 0, awaited: 1, hasWaiting: true });
    idleness.excuse(480);
    expect(at(500)).to.equal(80);
  });
});
