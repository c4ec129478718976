import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

const folder = folderWith();
const piped = (command, ...input) => folder.run(command, { input: lines(...input) });

describe("ports", () => {
  it("chain, as outputs are read as inputs", () => {
    folder.write("log.csv", lines("time,x,c1,c2", "1,5,1,1", "2,6,1,0"));
    expect(folder.shell("streamop demux log.csv | streamop join --ports 2").stdout).to.equal(
      lines("port,time,x", "o1,1,5", "o2,1,5"),
    );
  });

  it("take their tags from a named field, and ignore other tags", () => {
    const rows = ["topic,time,value", "rpm,1,900", "other,1,x", "temp,1,20"];
    expect(piped("join --port-field topic --ports temp,rpm --layout wide --stats-file stats", ...rows)).to.include({
      stdout: lines("time,temp,rpm", "1,20,900"),
      stderr: "",
    });
    expect(JSON.parse(folder.read("stats")).inputs).to.eql({ stdin: { rows: 3, dropped: { ignored: 1 } } });
  });

  it("have no message where a column is null or absent", () => {
    const rows = ['{"time":1,"i1":0,"i2":null}', '{"time":1,"i2":false}', '{"time":2,"i1":3}'];
    expect(piped("join --ports 2", ...rows)).to.include({ stdout: lines('{"time":1,"o1":0,"o2":false}'), stderr: "" });
  });

  it("take controls from an array", () => {
    const { stdout } = piped("demux --ports 2", '{"time":1,"controls":[false,1],"value":[1.0]}');
    expect(stdout).to.equal(lines('{"port":"o2","time":1,"value":[1.0]}'));
  });

  for (const [command, words, ...rows] of [
    ["join --ports 2", 'no port "i3"', "port,time,value", "i3,1,1"],
    ["join --ports 2", "no port i3", '{"time":1,"i1":1,"i2":1}', '{"time":2,"i3":1}'],
    ["demux --ports 1", "not a boolean", "port,time,value", "c1,1,2"],
    ["demux --ports 1", "not a boolean", '{"port":"i1","time":1,"value":1}', '{"port":"c1","time":1,"value":"yes"}'],
    ["demux --ports 2", "array of 2", '{"time":1,"controls":[1,1]}', '{"time":2,"controls":[1]}'],
  ]) {
    it(`refuse ${rows.at(-1)}`, () => {
      const { status, stderr } = piped(command, ...rows);
      expect(stderr)
        .to.match(/^streamop: \S+:2: /)
        .and.include(words);
      expect(status).to.equal(1);
    });
  }

  it("are named after their files, then their folders, then themselves", () => {
    const log = lines("time,value", "1,1");
    const own = folderWith({
      "l/imu.csv": log,
      "r/imu.csv": log,
      "x/a.csv": log,
      "x/a.log.1": log,
      "k=v.txt": log,
      b: log,
    });
    const { stdout } = own.run("join l/imu.csv r/imu.csv x/a.csv x/a.log.1 k=v.txt own=b -", { input: log });
    expect(stdout.split("\n")[0]).to.equal("time,l,r,i3,i4,k=v,own,stdin");
  });
});

describe("port types", () => {
  const timesTaken = (type, rows) =>
    piped(`demux --route true --type ${type} --on-error skip --output-format ndjson`, ...rows)
      .stdout.split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line).time);

  for (const [type, format, good, bad] of [
    ["number", "csv", ["1.50", "-2e3", "NaN", "inf", '"4"'], ["true", "x", "[1]", "1 2", "0x10"]],
    ["number", "json", ["1.50", '"NaN"'], ['"1"', "true", "null", "[1]", '{"a":1}', '1,"more":2']],
    ["boolean", "csv", ["TRUE", "0", "1.0", "Yes", "off"], ["2", "y", "[1]"]],
    ["boolean", "json", ["true", "0"], ['"true"', "2", "null", "[true]"]],
    ["vector_number", "csv", ['"[1, 2.5]"', "[]", "3"], ['"[1,x]"', "[true]", "[[1]]"]],
    ["vector_number", "json", ["[1,-2]", "[]", '1,"more":2'], ['[1,"2"]', "[1,[2]]", "[null]", '[1],"more":2']],
    ["vector_boolean", "json", ["[true,0]", 'true,"more":false'], ["[2]", '["true"]']],
  ]) {
    it(`tell a ${type} in ${format}`, () => {
      const rows = [...good, ...bad].map((value, time) =>
        format === "csv" ? `${time},${value}` : `{"time":${time},"value":${value}}`,
      );
      expect(timesTaken(type, format === "csv" ? ["time,value", ...rows] : rows)).to.eql([...good.keys()]);
    });
  }
});
