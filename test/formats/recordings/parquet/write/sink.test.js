import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect } from "chai";
import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { folderWith, lines, TINY_ENVIRONMENT } from "../../../../support/command.js";

const TINY = { env: TINY_ENVIRONMENT };

function contentOf(folder, name) {
  const { row_groups: groups, schema } = parquetMetadata(readFileSync(folder.path(name)));
  const typeOf = ({ logical_type: logical, type }) =>
    logical?.unit ? `${logical.isAdjustedToUTC ? "instant" : "local"} ${logical.unit}` : (logical?.type ?? type);
  return { groups: groups.length, types: schema.slice(1).map(typeOf), text: folder.run(`select ${name}`).stdout };
}

function convert(log, options = "", settings) {
  const folder = folderWith({ log });
  const { stderr } = folder.run(`select log -o out.parquet ${options}`.trim(), settings);
  return { ...contentOf(folder, "out.parquet"), stderr };
}

describe("writing Parquet", () => {
  it("gives each column the first type that fits all its values", () => {
    const { stderr, text, types } = convert(
      lines(
        "time,on,n,x,code,huge,mixed,none",
        "1,true,9007199254740993,21.50,007,1e999,1,",
        "2,,+3,NaN,8,1,true,",
        '3,false,,.5,"a\n""b""",2,null,',
      ),
    );
    expect(types).to.deep.equal(["INT64", "BOOLEAN", "INT64", "DOUBLE", "STRING", "STRING", "STRING", "BOOLEAN"]);
    expect(text).to.equal(
      lines(
        "time,on,n,x,code,huge,mixed,none",
        "1,true,9007199254740993,21.5,007,1e999,1,",
        "2,,3,NaN,8,1,true,",
        '3,false,,0.5,"a\n""b""",2,null,',
      ),
    );
    expect(stderr).to.equal("");
  });

  it("keeps the strings of JSON as strings", () => {
    const { text, types } = convert(lines('{"time":1,"id":"12","p":{"x":1.5},"v":[1,2]}', '{"time":2,"id":"13"}'));
    expect(types).to.deep.equal(["INT64", "STRING", "DOUBLE", "STRING"]);
    expect(text).to.equal(lines("time,id,p.x,v", '1,12,1.5,"[1,2]"', "2,13,,"));
  });

  it("warns of digits that a double loses", () => {
    expect(convert("time,x\n1,9007199254740993\n2,0.5\n").stderr).to.match(/"x" .* digits of "9007199254740993"/);
    expect(convert("time,x\n1,9223372036854775808\n").stderr).to.contain("digits");
    expect(convert("time,x\n1,0.30000000000000004\n2,1.500000000000000000\n").stderr).to.equal("");
  });

  for (const [time, options, type, written] of [
    ["2024-03-14T10:00:00.000000001+01:00", "", "instant NANOS", "2024-03-14T09:00:00.000000001Z"],
    ["2024-03-14 09:00", "", "local NANOS", "2024-03-14T09:00:00"],
    ["04/03/2024 09:00", "--date-order dmy", "local NANOS", "2024-03-04T09:00:00"],
    ["1710406800", "--time-unit s --output-time iso", "instant NANOS", "2024-03-14T09:00:00Z"],
    ["2300-01-01T00:00:00Z", "", "STRING", "2300-01-01T00:00:00Z"],
    ["09:00:00", "", "STRING", "09:00:00"],
  ])
    it(`writes the time ${time} as ${type}`, () => {
      const { text, types } = convert(lines("time,other", `${time},2024-01-01`), options);
      expect(types).to.deep.equal([type, "STRING"]);
      expect(text).to.equal(lines("time,other", `${written},2024-01-01`));
    });

  it("lets the last row decide a type, across row groups", () => {
    const log = lines("time,x", ...Array.from({ length: 300 }, (_, row) => `${row},${row}`), "300,é");
    const { groups, text, types } = convert(log, "", TINY);
    expect([text, types]).to.deep.equal([log, ["INT64", "STRING"]]);
    expect(groups).to.be.above(3);
  });

  it("reads every time by --time-format", () => {
    const log = lines("time", "2024-03-02", "2024-04-02", "2024-05-02");
    expect(convert(log, "--time-format %Y-%d-%m").text).to.equal(
      lines("time", "2024-02-03T00:00:00", "2024-02-04T00:00:00", "2024-02-05T00:00:00"),
    );
  });

  it("keeps the two zeros apart, and writes booleans plainly", async () => {
    const rows = Array.from({ length: 40 }, (_, time) => `${time},${time % 2 ? "-0.0" : "0"},${time % 3 ? true : ""}`);
    const folder = folderWith({ log: lines("time,zero,on", ...rows) });
    folder.run("select log -o out.parquet");
    const file = new Uint8Array(readFileSync(folder.path("out.parquet"))).buffer;
    expect((await parquetReadObjects({ file, rowEnd: 2 })).map(({ zero }) => zero)).to.deep.equal([0, -0]);
    expect(parquetMetadata(file).row_groups[0].columns[2].meta_data.encodings).to.deep.equal(["RLE", "PLAIN"]);
  });

  it("is the same at high addresses, and for whole numbers of any length", () => {
    const wholes = [15, 16, 17, 18].flatMap((zeros) => [10n ** BigInt(zeros) - 1n, 10n ** BigInt(zeros)]);
    const log = lines("time,n,text", ...wholes.map((whole, time) => `${time},${whole},"a,${time % 2}"`));
    for (const address of [0, 2 ** 31])
      expect(convert(log, "", { env: { ...TINY.env, STREAMOP_FIRST_ADDRESS: address } }).text).to.equal(log);
  });

  it("has the same bytes whether a value is null, is left out, or is an empty cell", () => {
    const times = Array.from({ length: 200 }, (_, time) => time + 1);
    const { path, run } = folderWith({
      nulls: lines('{"time":0,"x":1}', ...times.map((time) => `{"time":${time},"x":null}`)),
      gaps: lines('{"time":0,"x":1}', ...times.map((time) => `{"time":${time}}`)),
      blanks: lines("time,x", "0,1", ...times.map((time) => `${time},`)),
    });
    const [first, ...others] = ["nulls", "gaps", "blanks"].map((name) => {
      run(`select ${name} -o out.parquet`, { env: TINY_ENVIRONMENT });
      return readFileSync(path("out.parquet"), "hex");
    });
    expect(others).to.eql([first, first]);
  });

  it("writes a whole file for no rows", () => {
    expect(convert("time,x\n1,2\n", "--where x>5").text).to.equal("time,x\n");
    expect(convert("").types).to.have.length(1);
  });

  it("leaves no file, and an old one alone, if a run on a pipe fails", () => {
    const folder = folderWith({ log: lines("time,x", "1,2", "soon,3", "4,5"), "old.parquet": "old" });
    for (const name of ["old", "new"])
      expect(folder.shell(`cat log | streamop select -o ${name}.parquet`).status).to.equal(1);
    expect(readdirSync(folder.path()).sort()).to.deep.equal(["log", "old.parquet"]);
    expect(folder.read("old.parquet")).to.equal("old");
  });

  it("writes each layout, and a file for each port", () => {
    const folder = folderWith({ a: "time,x\n1,5\n3,6\n", b: "time,y\n1,u\n2,v\n" });
    for (const command of ["join a b --match backward --source-times", "merge a b"]) {
      folder.run(`${command} -o out.parquet`);
      expect(contentOf(folder, "out.parquet").text).to.equal(folder.run(command).stdout);
    }
    folder.run("merge a b --out-dir ports --to parquet -o b=own.parquet", TINY);
    expect(contentOf(folder, "ports/a.parquet").text).to.equal("time,x\n1,5\n3,6\n");
    expect(contentOf(folder, "own.parquet").text).to.equal("time,y\n1,u\n2,v\n");
  });

  for (const [options, cause] of [
    ["-o out.parquet --state state", "cannot go with --state"],
    ["-o out.parquet --follow", "cannot go with --follow"],
    ["-o out.parquet --spreadsheet", "cannot apply to Parquet"],
    ["-o out.parquet --to csv", "would hold plain text"],
    ["-o out.parquet.gz", "End the name with .parquet"],
    ["--to parquet -o out.gz", "End the name with .parquet"],
    ["-o out.parquet.zst", "End the name with .parquet"],
    ["--to parquet then select", "cannot hand on Parquet"],
    ["--input-format parquet", "--input-format"],
  ])
    it(`refuses ${options}`, () => {
      const folder = folderWith({ log: "time,x\n1,2\n" });
      const { status, stderr } = folder.run(`select log ${options}`);
      expect(stderr).to.contain(cause);
      expect([status, existsSync(folder.path("out.parquet"))]).to.deep.equal([2, false]);
    });
});
