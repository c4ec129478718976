import { expect } from "chai";
import fc from "fast-check";
import { ENVIRONMENT, folderWith, lines, TINY_ENVIRONMENT } from "../../support/command.js";

const EFFORT = Number(process.env.STREAMOP_EFFORT ?? 1);
const TRUE = ["1", "true", "on", "1.0"];
const range = (length) => Array.from({ length }, (_, index) => index);

/** Mostly rows of 0 and 1, of which some have one cell that is spelt otherwise. */
const rowsOf = (ports, others) =>
  fc.array(
    fc
      .tuple(
        fc.array(fc.constantFrom("0", "1"), { minLength: ports, maxLength: ports }),
        fc.nat(ports * 4),
        fc.constantFrom(...others),
      )
      .map(([cells, place, other]) => (place < ports ? cells.with(place, other) : cells)),
    { minLength: 80, maxLength: 80 },
  );
const routed = (rows) =>
  rows.flatMap((cells, time) => cells.flatMap((cell, port) => (TRUE.includes(cell) ? `o${port + 1},${time},1` : [])));
const tableOf = (order, rows, data) =>
  lines(
    ["time", ...order.map((port) => `c${port + 1}`), ...(data ? ["x"] : [])].join(),
    ...rows.map((cells, time) => [time, ...order.map((port) => cells[port]), ...(data ? [1] : [])].join()),
  );

function eachRun(files, command, check) {
  for (const env of [ENVIRONMENT, TINY_ENVIRONMENT]) check(folderWith(files).run(command, { env }));
}

describe("routing by many controls", () => {
  for (const ports of [7, 8, 9, 16, 21]) {
    const samples = (others) => fc.sample(rowsOf(ports, others), { seed: ports, numRuns: EFFORT });
    const inOrder = range(ports);

    it(`takes ${ports} from the data's row in any order, or from a file`, () => {
      for (const rows of samples([...TRUE, "false", "no", "0.0"])) {
        const check = ({ stdout }) => expect(stdout).to.equal(lines("port,time,x", ...routed(rows)));
        for (const order of [inOrder, inOrder.toReversed(), [0, 2, 1, ...inOrder.slice(3)]])
          eachRun({ a: tableOf(order, rows, true) }, "demux a", check);
        const data = lines("time,x", ...rows.map((_, time) => `${time},1`));
        eachRun({ a: data, b: tableOf(inOrder, rows) }, "demux a --control b", check);
      }
    });

    it(`takes ${ports} from the data's own row before an earlier one with that time`, () => {
      for (const rows of samples(["1"])) {
        const table = tableOf(inOrder, rows, true).replace(/^\d+(?=,)/gm, `$&,${inOrder.map(() => 0)},\n$&`);
        eachRun({ a: table }, "demux a --hold", ({ stdout }) => {
          expect(stdout).to.equal(lines("port,time,x", ...routed(rows)));
        });
      }
    });

    it(`finds the one of ${ports} that is no boolean`, () => {
      for (const rows of samples(["2", "3", "x", "10"])) {
        const good = rows.map((cells) => (cells.every((cell) => /^[01]$/.test(cell)) ? cells : []));
        eachRun({ a: tableOf(inOrder, rows, true) }, "demux a --on-error skip", ({ stdout }) => {
          expect(stdout).to.equal(lines("port,time,x", ...routed(good)));
        });
        const around = tableOf(inOrder, rows, true).replace(/,([^,\n]+),(x|1)$/gm, ",$2,$1");
        eachRun({ a: around }, "demux a --on-error skip", ({ stdout }) => {
          expect(stdout).to.equal(lines("port,time,x", ...routed(good)));
        });
      }
    });

    it(`holds the first of ${ports} while the last changes`, () => {
      const given = range(80).map((time) =>
        inOrder.map((port) => (time === 0 ? "0" : port === ports - 1 ? String(time % 2) : "")),
      );
      const data = lines("time,x", ...given.map((_, time) => `${time},1`));
      eachRun({ a: data, b: tableOf(inOrder, given) }, "demux a --control b --hold", ({ stdout }) => {
        expect(stdout).to.equal(lines("port,time,x", ...routed(given)));
      });
    });

    it(`holds one of ${ports} where a row has no value for it`, () => {
      for (const given of samples([""])) {
        const rows = given.with(0, Array(ports).fill("0"));
        let last;
        const held = rows.map((cells) => (last = cells.map((cell, port) => cell || last[port])));
        eachRun({ a: tableOf(inOrder, rows, true) }, "demux a --hold", ({ stdout }) => {
          expect(stdout).to.equal(lines("port,time,x", ...routed(held)));
        });
      }
    });
  }
});
