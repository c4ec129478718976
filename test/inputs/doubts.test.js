import { expect } from "chai";
import { folderWith, lines } from "../support/command.js";

const demux = (rows, ...options) => folderWith({ "log.csv": lines(...rows) }).run(["demux", "log.csv", ...options]);
const column = ({ stdout }, index) =>
  stdout
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => row.split(",")[index]);

describe("times that could be misread", () => {
  it("takes the output for --otherwise past midnight", () => {
    const rows = ["time,v", "23:59:58,1", "23:59:59,2", "00:00:01,1", "00:00:02,2"];
    const result = demux(rows, "--route", "v==1", "--otherwise", "rest", "--output-time", "s");
    expect(result.stderr).to.equal("");
    expect(column(result, 1)).to.eql(["86398", "86399", "86401", "86402"]);
  });

  it("calls it a guess when an output begins just after another's midnight", () => {
    const split = (time) => demux(["time,k", "23:59:58,a", "00:00:01,a", `${time},b`], "--split-by", "k").stderr;
    expect(split("00:00:02")).to.match(/log.csv:4: .* first day; that is a guess/);
    expect(split("23:59:59")).to.equal("");
  });

  it("does not take the row after a wild count for a wrap", () => {
    const rows = ["time,v", "100,a", "99999999,b", "101,c", "102,d"];
    const options = "--route true --wrap 65536 --max-jump 50 --time-unit s --output-time s";
    expect(column(demux(rows, ...options.split(" ")), 1)).to.eql(["100", "101", "102"]);
  });

  it("keeps a row that may be a jump until the next run bears it out", () => {
    const folder = folderWith({ "log.csv": lines("time,v", "1,a", "900,b") });
    const command = "demux log.csv --route true --max-jump 50 --state state.json -o out.csv";
    folder.run(command);
    expect(folder.read("out.csv")).to.equal(lines("port,time,v", "o1,1,a"));
    folder.write("log.csv", lines("time,v", "1,a", "900,b", "901,c"));
    folder.run(command);
    expect(folder.read("out.csv")).to.equal(lines("port,time,v", "o1,1,a", "o1,900,b", "o1,901,c"));
  });

  it("does not read microseconds as nanoseconds", () => {
    const { status, stderr } = demux(["tv_sec,tv_usec,v", "7,500000,1"], "--route", "true", "--time", "tv_sec,tv_usec");
    expect(status).to.equal(2);
    expect(stderr).to.include("tv_usec in log is named like another unit");
  });

  it("heeds a zone's abbreviation in an expression", () => {
    const rows = [
      "time,d",
      ...["CEST", "CET", "PST"].map((name, at) => `2024-10-27 0${at}:00,2024-10-27 02:30 ${name}`),
    ];
    const kept = (date, ...options) => column(demux(rows, "--route", `d=="${date}"`, ...options), 2);
    expect(kept("2024-10-27 02:30 PST")).to.eql(["2024-10-27 02:30 PST"]);
    expect(kept("2024-10-27T01:30Z", "--zone", "Europe/Berlin")).to.eql(["2024-10-27 02:30 CET"]);
  });

  it("heeds a zone's abbreviation in --since, or refuses it", () => {
    const rows = ["time,v", "2024-10-27T00:45Z,a", "2024-10-27T01:45Z,b"];
    const since = (...options) => demux(rows, "--route", "true", "--since", "2024-10-27 02:30 CET", ...options);
    expect(column(since("--zone", "Europe/Berlin"), 2)).to.eql(["b"]);
    expect(since("--zone", "UTC")).to.include({ status: 2, stdout: "" });
  });

  it("reads a web server's dates, whose year has a colon after it", () => {
    const rows = ["time,v", "14/Mar/2024:10:00:00 +0100,a", "14/Mar/24:10:00:01 +0100,b"];
    const result = demux(rows, "--route", "true", "--output-time", "iso");
    expect(column(result, 1)).to.eql(["2024-03-14T09:00:00Z", "2024-03-14T09:00:01Z"]);
  });

  it("compares what may be a version as text", () => {
    const result = demux(["time,version", "1,3.1.20", "2,3.01.20"], "--route", 'version=="3.1.20"');
    expect(column(result, 2)).to.eql(["3.1.20"]);
  });
});
