import { gzipSync } from "node:zlib";
import { expect } from "chai";
import { pipeline, readMessages } from "../../dist/index.js";
import { folderWith, lines } from "../support/command.js";
import { flightOf } from "../support/recordings/ulog.js";

const FILES = { "f.ulg": flightOf(40), "a.csv": lines("time,v", "1,2"), "a.csv:b": lines("time,w", "1,3") };
const JOIN = "join f.ulg:sensor_combined f.ulg:vehicle_status --match backward";

describe("the parts of a recording", () => {
  const folder = folderWith({ ...FILES, "g.ulg": flightOf(3), "f.gz": gzipSync(FILES["f.ulg"]) });
  const tagsOf = (command) => [...new Set(folder.run(command).stdout.match(/(?<="port":")\w+/g))];

  it("are inputs that are named after them, and all go into a merge", () => {
    expect(tagsOf("merge f.ulg --to ndjson")).to.deep.equal([
      "vehicle_status",
      "sensor_combined",
      "battery_status",
      "battery_status_1",
    ]);
    expect(tagsOf("merge f.ulg:vehicle_status g.ulg:vehicle_status s=g.ulg:battery_status --to ndjson")).to.deep.equal([
      "f_vehicle_status",
      "g_vehicle_status",
      "s",
    ]);
  });

  it("are listed by inspect, with their rows and spans", () => {
    expect(folder.run("inspect f.ulg").stdout).to.match(
      /4 parts\n.*\n +sensor_combined +40 +2000050 +5900050 +100ms\n/,
    );
    const { inputs } = JSON.parse(folder.run("inspect --json f.ulg").stdout);
    expect(inputs[1]).to.include({ name: "vehicle_status", format: "ulog", rows: 10, unit: "us", delimiter: null });
  });

  it("are completed by the shell", () => {
    const script = `source <(streamop completion bash); COMP_LINE='streamop join a=f.ulg:bat'; COMP_POINT=99
      _streamop streamop bat; echo "\${COMPREPLY[@]}"`;
    expect(folder.shell(script).stdout).to.equal("battery_status battery_status.1\n");
  });

  it("are not looked for in the path of a file that is there", () => {
    expect(folder.run("select a.csv:b").stdout).to.equal(FILES["a.csv:b"]);
  });

  for (const [command, status, message] of [
    ["select f.ulg", 2, /f.ulg has 4 topics\n.*f.ulg:sensor_combined.*battery_status.1/],
    ["select f.ulg:vehicle_statsu", 2, /Did you mean vehicle_status\?/],
    ["select a.csv:c", 2, /a.csv is no recording/],
    ["select f.ulg:vehicle_status --follow", 2, /--follow cannot apply to f.ulg, which is a ULog/],
    ["select f.ulg:vehicle_status --delimiter ,", 2, /--delimiter cannot apply to vehicle_status/],
    ["select f.ulg:vehicle_status -o f.ulg", 2, /is also the input/],
    ["select f.gz", 1, /is a ULog.*cannot be compressed/],
    ["select < <(cat f.ulg)", 1, /is a ULog.*cannot come through a pipe/],
  ]) {
    it(`are the cause of an error in ${command}`, () => {
      const result = folder.shell(`streamop ${command}`);
      expect(result.stderr).to.match(message);
      expect(result.status).to.equal(status);
    });
  }

  it("keep the fields that options need, beside those of --fields", () => {
    const { stdout } = folder.run("select f.ulg:vehicle_status --fields armed --where nav_state==17 --until 3000000");
    expect(stdout).to.equal(lines("timestamp,armed", "2000000,1"));
  });

  it("go on from a state as the file grows", () => {
    const growing = folderWith();
    for (const length of [700, 701, 1500]) {
      growing.write("f.ulg", FILES["f.ulg"].subarray(0, length));
      expect(growing.run(`${JOIN} --state state -o out.csv`).status).to.equal(0);
    }
    growing.write("f.ulg", FILES["f.ulg"]);
    growing.run(`${JOIN} --state state -o out.csv --finish`);
    expect(growing.read("out.csv")).to.equal(folder.run(JOIN).stdout);
  });

  it("are read by the library", async () => {
    const seen = [];
    for await (const { port } of pipeline().merge(folder.path("g.ulg")).records()) seen.push(port);
    for await (const { time } of readMessages(folder.path("g.ulg:vehicle_status"))) seen.push(time);
    expect(seen).to.have.length(7);
    expect(seen.at(-1)).to.equal(2_000_000);
  });
});
