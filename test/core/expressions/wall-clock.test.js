// The row's own time has been read already, while a copy in another field is read anew.
import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

const PARTS = ["hour", "minute", "weekday", "day", "month", "year"];
const ZONED = [
  "1969-12-31T23:59:59.5Z",
  "2024-03-31T00:59:59Z",
  "2024-03-31T06:29:59+05:30",
  "2024-03-30T19:30:00-05:30",
  "2024-03-30T19:15:00-05:45",
  "2024-03-31T03:00:01+0200",
  "2024-03-31T04:00:01+0300",
  "2024-12-31T23:00:00Z",
];
const LOCAL = ["1969-12-31 23:59:59.5", "2024-02-29 12:00:59", "2024-02-29 12:01:00"];
const CASES = { "written offsets": [ZONED], "--zone": [ZONED, "--zone=Europe/Berlin"], "no zone": [LOCAL] };

describe("the parts of the row's time", () => {
  for (const [title, [times, ...flags]] of Object.entries(CASES)) {
    it(`are those of the same text in another field, with ${title}`, () => {
      const folder = folderWith({ log: lines("time,copy", ...times.map((time) => `${time},${time}`)) });
      const [own, copy] = ["time", "copy"].map((field) =>
        folder.run(["select", "log", ...flags, ...PARTS.map((part) => `--add=${part}s=${part}(${field})`)]),
      );
      expect(own.stdout.match(/(,\d+){6}\n/g), own.stderr).to.have.length(times.length);
      expect(own.stdout).to.equal(copy.stdout);
    });
  }
});
