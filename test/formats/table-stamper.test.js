import { expect } from "chai";
import fc from "fast-check";
import { Arena } from "../../dist/core/rows/arena.js";
import { THRESHOLDS } from "../../dist/core/thresholds.js";
import { PlainStamper } from "../../dist/formats/table/plain-stamper.js";
import { TableStamper } from "../../dist/formats/table/stamper.js";
import { noteStamp, stampedUntil } from "../../dist/formats/time/stamps.js";
import { each } from "../support/command.js";
import { holds } from "../support/decode.js";

const STAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z/g;

describe("the stamps that the kernel gives the lines of a table", () => {
  const arena = new Arena();
  const { stamp } = PlainStamper.prototype;
  afterEach(() => (PlainStamper.prototype.stamp = stamp));

  function outcomeOf(pieces, options = {}) {
    const stamper = new TableStamper(arena, { inputName: "log", ...options }, () => undefined);
    let text = "";
    for (const piece of pieces) stamper.rewrite(Buffer.from(piece), (bytes) => (text += bytes.toString()));
    return { text, state: stamper.save() };
  }

  it("stand where they do a line at a time, and always rise", () => {
    const anyCell = fc.constantFrom("1", "2.5", "", "é", '"a,b"', '"a""b"', '"open', 'shut"', '5" disk', ' "x', '"""');
    const anyRow = fc.array(anyCell, { minLength: 1, maxLength: 3 }).map((cells) => cells.join());
    const anyLine = fc.oneof(
      anyRow,
      anyRow,
      fc.constantFrom("a,time", "a,timer", "", " \t", "# note", "#ops,1", "% x"),
    );
    const anyEnded = fc.tuple(anyLine, fc.constantFrom("\n", "\n", "\r\n", "\r")).map((parts) => parts.join(""));
    const anyPiece = fc.array(anyEnded, { maxLength: 12 }).map((lines) => lines.join(""));
    const anyOptions = fc.constantFrom({}, { ignoresQuotes: true }, { headerRow: 0 }, { headerRow: 3 });
    let stamped = 0;
    holds(600, fc.array(anyPiece, { maxLength: 3 }), anyLine, anyOptions, (pieces, last, options) => {
      const all = ["a,time\n", ...pieces, last];
      PlainStamper.prototype.stamp = function (from, emit) {
        const to = stamp.call(this, from, emit);
        stamped += to - from;
        return to;
      };
      const { state, text } = outcomeOf(all, options);
      PlainStamper.prototype.stamp = (from) => from;
      const twin = outcomeOf(all, options);
      expect([text.replace(STAMP, "T"), state]).to.deep.equal([twin.text.replace(STAMP, "T"), twin.state]);
      const stamps = [text, twin.text].join().match(STAMP) ?? [];
      expect(stamps).to.deep.equal([...new Set(stamps)].sort());
    });
    expect(stamped).to.be.above(1000);
  });

  it("keep within their room, and give it back", () => {
    const piece = each(30_000, (row) => `${row}${"0".repeat(row % 5)}`);
    const stamper = new TableStamper(arena, {}, () => undefined);
    const [addresses, texts] = [new Set(), []];
    for (let round = 0; round < 4; round++) {
      stamper.rewrite(Buffer.from(piece), (bytes) => {
        if (bytes.buffer instanceof SharedArrayBuffer) addresses.add(bytes.byteOffset);
        texts.push(bytes.toString());
      });
    }
    expect(texts.join("").replace(STAMP, "").replaceAll(",", "")).to.equal(piece.repeat(4));
    expect(Math.max(...texts.map(({ length }) => length))).to.be.within(
      THRESHOLDS.outputBytes / 2,
      THRESHOLDS.outputBytes,
    );
    expect(addresses.size).to.be.within(1, 2);
  });

  it("have six places on a whole second and a whole millisecond too", () => {
    const second = Math.ceil(stampedUntil() / 1e6) + 1;
    noteStamp(second * 1e6 - 2);
    const stamps = outcomeOf(["1\n".repeat(1002)]).text.match(STAMP);
    const whole = new Date(second * 1000).toISOString().slice(0, 19);
    expect([stamps[1], stamps[1001]]).to.deep.equal([`${whole}.000000Z`, `${whole}.001000Z`]);
  });
});
