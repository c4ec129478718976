import { expect } from "chai";
import fc from "fast-check";
import { KernelMethods } from "../../../dist/operators/join/interpolation/kernel-methods.js";
import { CHANGING_LOGS } from "../../support/changing-json.js";
import { folderWith, lines } from "../../support/command.js";
import { diceFrom } from "../../support/logs.js";
import { holdsInTime, logOf, outcomeOf, outcomeRowByRow } from "../../support/making.js";

const LEAD = lines("time,n", ...Array.from({ length: 300 }, (_, index) => `${(index * 1.3).toFixed(1)},${index}`));
const REQUESTS = [
  ["a=degrees"],
  ["d,b=radians", "c=hold"],
  ["a,b,c,d=slerp"],
  ["d,a,e,b=slerp", "c=degrees", "v=hold"],
  ["log=degrees"],
  ["e=linear", "v[0]=degrees"],
];
/** These name a cell twice, so the kernel must leave the rows that have it. */
const OVERLAPPING = [
  ["a,b,c,d=slerp", "b=hold"],
  ["v=hold", "v[1]=degrees", "a=degrees"],
];
const ODD = ["null", undefined, '"off"', '"007"', "NaN", "[1,2]", "1e305", "-0", "12345678901234567890"];

function recordsFrom(seed) {
  const { below, pick } = diceFrom(seed);
  let time = 0;
  return Array.from({ length: 90 }, () => {
    const hasNoLength = below(20) === 0;
    const value = () => (below(50) === 0 ? pick(...ODD) : hasNoLength ? "0" : String((below(5800) - 2900) / 8));
    const numbers = [..."abcde"].map((name) => [name, value()]);
    return { time: String((time += pick(1, 2, 13))), ...Object.fromEntries(numbers), v: pick(value(), "[350,20]") };
  });
}

describe("--interpolate in the kernel", () => {
  const { answer } = KernelMethods.prototype;
  afterEach(() => (KernelMethods.prototype.answer = answer));
  const argsFor = (folder, requests) => [
    ...["join", folder.path("lead"), folder.path("log"), "--match=linear", "--to=ndjson"],
    ...requests.map((request) => `--interpolate=${request}`),
  ];

  for (const requests of [...REQUESTS, ...OVERLAPPING])
    it(`gives the bytes of its twin, for ${requests.join(" ")}`, async () => {
      let answers = 0;
      KernelMethods.prototype.answer = function (...asks) {
        answers++;
        return answer.apply(this, asks);
      };
      const kinds = fc.constantFrom([], ["--how=outer"], ["--how=left", "--tolerance=5"]);
      await holdsInTime(16, fc.nat(), kinds, fc.boolean(), fc.boolean(), async (seed, kind, isJson, isTiny) => {
        const folder = folderWith({ lead: LEAD, log: logOf(recordsFrom(seed), isJson) });
        const args = [...argsFor(folder, requests), ...kind];
        expect(await outcomeOf(folder, args, isTiny)).to.eql(await outcomeRowByRow(folder, args));
      });
      if (REQUESTS.includes(requests)) expect(answers).to.be.above(0);
    });

  const wide = Array.from({ length: 200 }, (_, column) => `x${column}`);
  const wideRow = (time) => [time, ...wide.map((_, column) => (time * 97 + column * 31) % 360)].join();
  const record = (time) => (time % 12 < 6 ? { time, a: time * 50, b: 1 } : { time, b: time * 50, n: 2, a: 1 });
  const jsonOf = (records) => lines(...records.map((one) => JSON.stringify(one)));
  // The kernel lists only one result at a time from so wide a row.
  const unnamed = Object.fromEntries(wide.map((name) => [name, 1]));
  // What was asked of the many short rows is still there when one of the few long ones is left.
  const arrayAt = (row) => (row < 9 ? "[1,2]" : row < 13 ? `[1,2,3,4,5,${row}]` : "[1,2,3,4,5,x]");
  const optionalKeys = (row) => ({
    time: row * 2,
    ...(row % 3 < 2 && { a: row * 170 }),
    ...(row % 2 === 0 && { b: row }),
    c: 1,
  });
  const rows = Array.from({ length: 190 }, (_, row) => row);
  for (const [where, log, requests, ...more] of [
    [
      "a quaternion rests and then moves",
      lines("time,w,x,y,z", ...[0, 3, 6, 9].map((time) => `${time},1,0,0,0`), "12,0,1,0,0"),
      ["w,x,y,z=slerp"],
    ],
    ["named cells lie far apart", lines(`time,${wide}`, ...[0, 9, 18].map(wideRow)), ["x1=degrees", "x10=radians"]],
    ["more cells are named than are spelt at once", lines(`time,${wide}`, ...[0, 9, 18].map(wideRow)), ["log=degrees"]],
    [
      "results that need no interpolation come between schemas",
      jsonOf(rows.map((row) => record(row * 2))),
      ["a=degrees", "b=radians"],
      "--how=outer",
    ],
    [
      "the first named cell comes after a hit on another schema",
      jsonOf(
        [0, 13, 26, 39].flatMap((start) => [
          { time: start + 1, ...unnamed },
          { time: start + 5.2, ...unnamed },
          { time: start + 6, a: 350 },
          { time: start + 10, a: 20 },
        ]),
      ),
      ["a=degrees"],
    ],
    [
      "a row is left between two of its named cells",
      lines("time,a,v,b", ...rows.slice(0, 15).map((row) => `${row * 4},${row * 170},"${arrayAt(row)}",${row * 2}`)),
      ["a=degrees", "b=radians"],
    ],
    ["keys are optional, and go to a table", jsonOf(rows.map(optionalKeys)), ["a=degrees"], "--to=csv"],
  ])
    it(`gives the bytes of its twin where ${where}`, async () => {
      const folder = folderWith({ lead: LEAD, log });
      const args = [...argsFor(folder, requests), ...more];
      const twin = await outcomeRowByRow(folder, args);
      for (const isTiny of [false, true]) expect(await outcomeOf(folder, args, isTiny)).to.eql(twin);
    });

  for (const request of ["k=degrees", "m,v=hold", "log=hold", "log.k.m=radians"])
    it(`means the same fields by ${request} where keys are kept in cells`, () =>
      holdsInTime(40, fc.oneof(...Object.values(CHANGING_LOGS)), async (log) => {
        const folder = folderWith({ lead: LEAD, log });
        const args = argsFor(folder, [request]);
        expect(await outcomeOf(folder, args, true)).to.eql(await outcomeRowByRow(folder, args));
      }));
});
