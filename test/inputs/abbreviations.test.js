import { expect } from "chai";
import { folderWith, lines } from "../support/command.js";

describe("the abbreviation of a zone in row after row", () => {
  const timesOf = (...times) =>
    folderWith({ log: lines("time,x", ...times.map((time) => `${time},1`)) }).run(
      "select log --zone Europe/Berlin --output-time iso",
    );

  it("tells the two passes of a repeated hour apart", () => {
    const clocks = ["01:58 CEST", "01:59 CEST", "02:30 CEST", "02:20 CET", "02:40 CET", "03:01 CET", "03:02 CET"];
    const { stdout } = timesOf(...clocks.map((clock) => `2023-10-29 ${clock}`));
    expect(stdout.match(/(?<=T)\d\d:\d\d/g)).to.deep.equal("23:58 23:59 00:30 01:20 01:40 02:01 02:02".split(" "));
  });

  for (const longer of ["CEST", "\\u0043EST"])
    it(`is not taken for the end of ${longer}`, () => {
      const log = lines(...["EST", "EST", longer].map((zone, minute) => `{"time":"2024-01-01 10:0${minute} ${zone}"}`));
      expect(folderWith({ log }).run("select log --zone America/New_York").stderr).to.include("does not have CEST");
    });

  it("is refused without a zone, also after dates that have none", () => {
    const log = lines("time", "2024-01-01 10:00", "2024-01-01 10:01", "2024-01-01 10:02 CET", "2024-01-01 10:03");
    expect(folderWith({ log }).run("select log").stderr).to.include("log:4: CET is an abbreviation");
  });

  for (const [last, cause] of [
    ["2024-07-01 10:00 CET", "does not have CET"],
    ["2023-07-01 10:00 CET", "does not have CET"],
    ["2024-01-02 10:00 EET", "does not have EET"],
    ["2024-01-02 10:00 ACET", "is not a time"],
  ])
    it(`is refused in ${last} after rows in which it was right`, () => {
      const { status, stderr } = timesOf("2024-01-01 10:00 CET", "2024-01-01 10:01 CET", last, "2024-12-01 10:00 CET");
      expect(status).to.equal(1);
      expect(stderr).to.include("log:4:").and.include(cause);
    });
});
