import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

const FILES = {
  a: lines("time,a", "1,1", "2,2"),
  b: lines("time,b", "1,1", "2,2"),
  empty: "",
  far: lines("time,g", "5000,1", "5001,2"),
  start: lines("time,g", "-90000,1"),
  repeats: lines("time,m", "1,error", "1,retry"),
  topics: lines('{"time":1,"port":"temp","value":1}', '{"time":1,"port":"valve","value":1}'),
  bare: lines('{"time":1,"v":5}'),
  data: lines("port,time,value", "i1,1,5"),
  swapped: lines("time,v", "1,a", "3,b", "2,c"),
  wild: lines("time,v", "1,a", "900,b", "2,c"),
  far2: lines("time,g", "50,1", "51,2"),
};
const folder = folderWith(FILES);

describe("warnings", () => {
  for (const [command, message] of [
    ["join a empty", /empty has no rows, so the result is empty/],
    ["join a empty --how left", /^$/],
    ["join empty x=empty", /^$/],
    ["join data --ports 2", /port i2 has no rows/],
    ["demux a --control empty", /empty had no rows/],
    ["join topics --ports temp,valv", /"valv".*temp, valve\n {2}Did you mean valve\?/],
    ["join topics --ports temp,valve", /^$/],
    ["join a far --match nearest", /thousand times[^]*do not overlap/],
    ["join a far --how outer", /thousand times/],
    ["join a far2 --match nearest", /^$/],
    ["join a start --match backward", /^$/],
    ["join a far2", /the shift is a guess/],
    ["join repeats a --how outer --duplicates keep", /repeats:2: .*repeats[^]*streamop merge/],
    ["join repeats a --how outer", /duplicate[^]*streamop merge/],
    ["join a b --how outer --match backward", /^$/],
    ["demux bare --ports 2", /\{"time":1,"value":5,"c1":true,"c2":true\}/],
    ["demux data --ports 1", /c1,1,true under port,time,value/],
    ["demux wild --route true --max-jump 9 --strict", /wild:3: .*jump[^]*--strict.*1 jump/],
    ["join a b --how left --how outer", /--how takes one value, so "outer" replaces "left"/],
    ["join a b --shift b=1 --shift i2=0", /"i2=0" replaces "b=1"/],
    ["inspect a --time-unit s --time-unit ms", /"ms" replaces "s"/],
    ["join a b --how left --how LEFT --shift 1 --shift a=1 --null x --null y", /^$/],
  ]) {
    it(`${message.source === "^$" ? "are not given" : "are given"} for ${command}`, () => {
      expect(folder.run(command).stderr).to.match(message);
    });
  }

  it("offer --sort for a pipe only if it ends", () => {
    expect(folder.shell("cat swapped | streamop demux --route true").stderr).to.include("has an end, --sort");
  });

  it("leave out what earlier runs dropped, whatever the inputs are called", () => {
    const own = folderWith({ imu: FILES.a, 2024: lines("time,b", "1,1", "x,2", "2,2", "3,3") });
    const command = "join imu 2024 --on-error skip --strict --state s -o out";
    expect(own.run(command).stderr).to.include("2024: 1 invalid");
    own.write("imu", `${FILES.a}3,3\n`);
    expect(own.run(command)).to.include({ status: 0, stderr: "" });
  });
});

describe("control characters in data", () => {
  const tag = "\u001b]0;x\u0007\u009b'";
  const input = lines(...["i1", tag].map((port) => JSON.stringify({ port, time: 1, [`v${port}`]: { x: 1 } })));

  for (const command of ["inspect", "inspect --json", "join --ports i1,x", "join --ports 2", "demux --route y"]) {
    it(`do not reach the terminal from ${command}`, () => {
      const { stdout, stderr } = folder.run(command, { input });
      expect((command.startsWith("inspect") ? stdout : stderr).replaceAll("\n", "")).to.match(/^\P{Cc}+$/u);
    });
  }

  it("do not reach it through advice", () => {
    const { stderr } = folderWith({ [`x${tag}`]: FILES.far }).run(["join", folder.path("a"), `x${tag}`]);
    expect(stderr).to.include("Try:");
    expect(stderr.replaceAll("\n", "")).to.match(/^\P{Cc}+$/u);
  });

  it("are spelt so that the suggested command works", () => {
    const own = folderWith({ log: input });
    const { suggestion } = JSON.parse(own.run("inspect --json log").stdout);
    expect(own.shell(suggestion).stdout.trim().split("\n")).to.have.length(2);
  });
});
