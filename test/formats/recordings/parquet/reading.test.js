import { readdirSync, readFileSync } from "node:fs";
import { expect } from "chai";
import fc from "fast-check";
import { ByteWriter, parquetWriteBuffer, ParquetWriter } from "hyparquet-writer";
import { Inflater } from "../../../../dist/formats/recordings/parquet/compression.js";
import { unpackRuns } from "../../../../dist/formats/recordings/parquet/encodings.js";
import { folderWith, lines, TINY_ENVIRONMENT } from "../../../support/command.js";
import { survivesDamage } from "../../../support/recordings/damage.js";

const TINY = { env: TINY_ENVIRONMENT };
const FIXTURES = new URL("../../../fixtures/parquet/", import.meta.url);
const fixture = (name) => readFileSync(new URL(`${name}.parquet`, FIXTURES));
const select = (log, options = "", settings) => folderWith({ log }).run(`select log ${options}`.trim(), settings);

/** What scripts/fixtures/parquet.py writes in each codec and encoding. */
const LOG = lines(
  "time,level,ratio,state,on,list",
  ...Array.from({ length: 60 }, (_, row) => {
    const list = ["[]", "[0]", '"[0,1]"', '"[0,1,2]"'][row % 4];
    const state = row % 5 === 0 ? "" : `state ${row % 3}`;
    return [row * 1000, row % 7 === 0 ? "" : row * row - 99, row / 4, state, row % 3 === 0, list].join();
  }),
);

const textColumn = (name, ...data) => ({ element: { name, type: "BYTE_ARRAY", converted_type: "UTF8" }, data });

function fileOf(columns) {
  const schema = [{ name: "root", num_children: columns.length }];
  for (const { element } of columns) schema.push({ repetition_type: "OPTIONAL", ...element });
  const columnData = columns.map(({ data, element }) => ({ name: element.name, data }));
  return Buffer.from(parquetWriteBuffer({ schema, columnData, statistics: false }));
}

describe("reading Parquet", () => {
  it("gives every type exactly", () => {
    expect(select(fixture("types")).stdout).to.equal(
      lines(
        "time,local,i8,i64,u32,u64,f16,f32,f64,cents,long,day,at,on,id,raw,note",
        "1969-12-31T23:59:59.999999999Z,+010000-01-01T00:00:00,-128,-9223372036854775808,4294967295,18446744073709551615," +
          "0.1,9.81,1e+21,21.50,-1234567890123456789012.345678,1969-12-31,00:00:00.001,true," +
          '80000000-0000-0000-0000-0000000000ff,AP8=,"a,""b""\nc"',
        "1970-01-01T00:00:01.500Z,1969-12-31T23:59:59.999,127,9007199254740993,0,1,65500,NaN,-Infinity,-0.05,0.000000," +
          '2024-02-29,23:59:59.999999,false,,," é"',
        "2023-11-14T22:13:20.000001Z,,,,,,-6e-8,,,,,,,,,,",
      ),
    );
    expect(select(fixture("int96")).stdout).to.equal(
      lines("time", "1969-12-31T23:59:59.999999999", "2001-09-09T01:46:40"),
    );
  });

  it("takes the timestamps of older writers, which have no logical type, for instants", () => {
    const element = { name: "time", type: "INT64", converted_type: "TIMESTAMP_MILLIS" };
    expect(select(fileOf([{ element, data: [1500n] }])).stdout).to.equal(lines("time", "1970-01-01T00:00:01.500Z"));
  });

  it("gives lists, maps and structs as JSON", () => {
    expect(select(fixture("nested")).stdout).to.equal(
      lines(
        "time,list,map,struct",
        '1,"[[1,null],[],null,[9007199254740993]]","{""1"":""a"",""2"":null}","{""p"":[{""x"":0.5,""s"":""\\""""},null],""on"":true}"',
        '2,[],{},"{""p"":null,""on"":null}"',
        "3,,,",
      ),
    );
  });

  for (const name of readdirSync(FIXTURES).flatMap((file) => /^log-\w+/.exec(file) ?? []))
    it(`reads ${name} across pages and row groups`, () => {
      expect(select(fixture(name), "", TINY).stdout).to.equal(LOG);
    });

  it("keeps the columns of a file that has no rows", () => {
    expect(select(fixture("empty")).stdout).to.equal(lines("time,level"));
  });

  it("names the row that has no time", () => {
    const log = fileOf([
      { element: { name: "time", type: "INT32" }, data: [1, null, 3] },
      { element: { name: "v", type: "INT32" }, data: [1, 2, 3] },
    ]);
    expect(select(log).stderr).to.match(/log:2: /);
  });

  it("counts a row that is all empty as a bad one", () => {
    const log = fileOf([{ element: { name: "time", type: "INT32" }, data: [1, 2, null, null, 3] }]);
    expect(select(log).stderr).to.match(/log:3: the time is empty/);
    const { stderr, stdout } = select(log, "--on-error skip --stats");
    expect(stdout).to.equal(lines("time", "1", "2", "3"));
    expect(stderr).to.match(/log +5 +2 /);
  });

  for (const [time, v, options = ""] of [
    [null, null],
    [null, " "],
    [null, ";"],
    ["s", "m"],
    ["time", "v"],
    ["NA", "NA", "--null NA"],
  ])
    it(`counts a row of ${JSON.stringify([time, v])} as a bad one, first or later`, () => {
      const log = fileOf([textColumn("time", time, "1", time, "2"), textColumn("v", v, "5", v, "6")]);
      const { stderr, stdout } = select(log, `--on-error skip --stats ${options}`);
      expect(stdout).to.equal(lines("time,v", "1,5", "2,6"));
      expect(stderr).to.match(/log:1: [^]*log +4 +2 +0/);
    });

  it("takes no last row for a footer", () => {
    const { status, stderr } = select(fileOf([textColumn("time", "1", null), textColumn("v", "5", "6")]));
    expect(stderr).to.contain("log:2: the time is empty");
    expect(status).to.equal(1);
  });

  it("says how to get past a string that is not UTF-8, and that works", () => {
    const { element } = textColumn("note");
    const log = fileOf([textColumn("time", "1"), textColumn("v", "5"), { element, data: [Uint8Array.of(0xff)] }]);
    expect(select(log).stderr).to.match(/log:1: a string is not valid UTF-8[^]*--fields/);
    expect(select(log, "--fields v").stdout).to.equal(lines("time,v", "1,5"));
  });

  it("keeps a last column that has no name", () => {
    const log = fileOf([textColumn("time", "1", "2"), textColumn(" ", null, "a")]);
    expect(select(log).stdout).to.equal(lines("time,col2", "1,", "2,a"));
  });

  it("reads the lists of older writers, which have two levels", () => {
    const whole = (name) => ({ name, type: "INT32", repetition_type: "REQUIRED" });
    const list = (name) => ({ name, repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 });
    const repeated = { name: "list", repetition_type: "REPEATED", num_children: 1 };
    const schema = [{ name: "root", num_children: 2 }, whole("time"), list("v"), repeated, whole("element")];
    const columnData = [
      { name: "time", data: [1, 2, 3] },
      { name: "v", data: [[7, 8], [], null] },
    ];
    // The levels are the same in all these forms, so only the footer's schema is changed.
    const cellsWith = (...elements) => {
      const bytes = new ByteWriter();
      const writer = new ParquetWriter({ writer: bytes, schema });
      writer.write({ columnData });
      writer.schema = [...schema.slice(0, 3), ...elements];
      writer.row_groups[0].columns[1].meta_data.path_in_schema = writer.schema.slice(2).map(({ name }) => name);
      writer.finish();
      return select(Buffer.from(bytes.getBuffer())).stdout;
    };
    const rowsWith = (cell) => lines("time,v", `1,${cell}`, "2,[]", "3,");
    expect(cellsWith({ ...whole("element"), repetition_type: "REPEATED" })).to.equal(rowsWith('"[7,8]"'));
    for (const name of ["array", "v_tuple"])
      expect(cellsWith({ ...repeated, name }, whole("x"))).to.equal(rowsWith('"[{""x"":7},{""x"":8}]"'));
  });

  it("inflates the codec LZ4 both in Hadoop's frames and bare", () => {
    const blockOf = (text) => Buffer.from([text.length << 4, ...Buffer.from(text)]);
    const frameOf = (text) => Buffer.from([0, 0, 0, text.length, 0, 0, 0, text.length + 1, ...blockOf(text)]);
    for (const page of [Buffer.concat([frameOf("two "), frameOf("blocks")]), blockOf("two blocks")])
      expect(new Inflater().inflate("LZ4", page, 10).toString()).to.equal("two blocks");
  });

  /** Lists of whole numbers, each a column, under a footer that gives their levels to another schema. */
  function relabelled(lists, field, paths) {
    const columnData = [[1, 2, 3], ...lists].map((data, place) => ({ name: place ? `c${place}` : "time", data }));
    const depthOf = (value) => (Array.isArray(value) ? 1 + Math.max(0, ...value.map(depthOf)) : 0);
    const listOf = (name, depth) =>
      depth === 0
        ? [{ name, type: "INT32", repetition_type: "REQUIRED" }]
        : [
            { name, repetition_type: "REQUIRED", converted_type: "LIST", num_children: 1 },
            { name: "list", repetition_type: "REPEATED", num_children: 1 },
            ...listOf("element", depth - 1),
          ];
    const fields = columnData.flatMap(({ name, data }) => listOf(name, depthOf(data) - 1));
    const bytes = new ByteWriter();
    const writer = new ParquetWriter({
      writer: bytes,
      schema: [{ name: "", num_children: lists.length + 1 }, ...fields],
    });
    writer.write({ columnData });
    writer.schema = [{ name: "", num_children: 2 }, fields[0], ...field];
    paths.forEach((path, place) => (writer.row_groups[0].columns[place + 1].meta_data.path_in_schema = path));
    writer.finish();
    return Buffer.from(bytes.getBuffer());
  }

  it("takes a list's repeated group for its item if the one field in that is repeated too", () => {
    const field = [
      { name: "v", repetition_type: "REQUIRED", converted_type: "LIST", num_children: 1 },
      { name: "bag", repetition_type: "REPEATED", num_children: 1 },
      { name: "x", repetition_type: "REPEATED", type: "INT32" },
    ];
    expect(select(relabelled([[[[1, 2], []], [], [[3]]]], field, [["v", "bag", "x"]])).stdout).to.equal(
      lines("time,v", '1,"[{""x"":[1,2]},{""x"":[]}]"', "2,[]", '3,"[{""x"":[3]}]"'),
    );
  });

  it("gives no row whose leaves disagree on the length of a list", () => {
    const field = [
      { name: "v", repetition_type: "REPEATED", num_children: 2 },
      ...["a", "b"].map((name) => ({ name, repetition_type: "REQUIRED", type: "INT32" })),
    ];
    const selectFrom = (...lists) =>
      select(
        relabelled(lists.map(JSON.parse), field, [
          ["v", "a"],
          ["v", "b"],
        ]),
      );
    expect(selectFrom("[[1,2],[],[3]]", "[[4,5],[],[6]]").status).to.equal(0);
    for (const lists of [
      ["[[1,2],[3],[4]]", "[[5],[6,7],[8]]"],
      ["[[1],[2,3],[4]]", "[[5,6],[7],[8]]"],
      ["[[],[1],[2]]", "[[3],[4],[5]]"],
      ["[[3],[4],[5]]", "[[],[1],[2]]"],
    ]) {
      const { status, stderr, stdout } = selectFrom(...lists);
      expect(stderr).to.contain("the parts of a nested value do not fit together");
      expect([status, stdout.includes("[")]).to.eql([1, false]);
    }
  });

  it("gives no row that goes on inside a list which is empty", () => {
    const field = [
      { name: "v", repetition_type: "REPEATED", num_children: 1 },
      { name: "x", repetition_type: "REPEATED", type: "INT32" },
    ];
    const log = relabelled([[[[], [1]], [[2]], [[3]]]], field, [["v", "x"]]);
    // The head of a packed run, and the repetition levels 0, 1, 0, 0 in two bits each. The second becomes 2.
    log[log.indexOf(Buffer.of(3, 0b0100)) + 1] = 0b1000;
    const { stderr, stdout } = select(log);
    expect(stderr).to.contain("the parts of a nested value do not fit together");
    expect(stdout).not.to.contain("[");
  });

  it("refuses a number that is just past the dictionary", () => {
    const columnData = [
      { name: "time", data: [10, 11, 12, 12, 12, 12, 12, 12], type: "INT32", encoding: "RLE_DICTIONARY" },
    ];
    const log = Buffer.from(parquetWriteBuffer({ columnData, codec: "UNCOMPRESSED" }));
    // The width, the head of a packed run, and 0, 1, 2, 2 in two bits each.
    log[log.indexOf(Buffer.of(2, 3, 0b10100100)) + 2] |= 0b11000000;
    expect(select(log).stderr).to.contain("a value is not in the dictionary");
  });

  it("needs room for a long nested text by its length, and not by what escapes could make of it", () => {
    const log = Buffer.from(
      parquetWriteBuffer({
        schema: [
          { name: "root", num_children: 2 },
          { name: "time", type: "INT32", repetition_type: "REQUIRED" },
          { name: "v", repetition_type: "REQUIRED", num_children: 1 },
          { name: "text", type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type: "REQUIRED" },
        ],
        columnData: [
          { name: "time", data: [1] },
          { name: "v", data: [{ text: "x".repeat(1_000_000) }] },
        ],
      }),
    );
    expect(select(log, "--max-buffer 4MiB").stdout).to.have.length.above(1_000_000);
    expect(select(log, "--max-buffer 2.5MiB").stderr).to.match(/row group 1 takes .* --max-buffer/);
  });

  it("checks the pages that it reads, and reads no others", () => {
    const log = Buffer.from(fixture("log-gzip"));
    const pages = [...log.toString("latin1").matchAll(/\x1f\x8b\x08/g)];
    log[pages.at(-1).index + 4] ^= 1;
    expect(select(log).stderr).to.contain('in the column "list" of row group 2, a page fails its checksum');
    expect(select(log, "--fields level").stdout).to.equal(LOG.replace(/^([^,]*,[^,]*),.*/gm, "$1"));
  });

  it("gives the same rows before a damaged page, whether or not a second thread spells ahead", () => {
    const data = Array.from({ length: 2000 }, (_, row) => row);
    const columnData = [{ name: "time", data, type: "INT32", encoding: "PLAIN" }];
    const log = Buffer.from(parquetWriteBuffer({ columnData, codec: "UNCOMPRESSED", pageSize: 400 }));
    log.fill(0xff, 4000, 4500);
    const [alone, shared] = [1, 2].map((jobs) => select(log, `--jobs ${jobs}`, TINY));
    expect(alone.stderr).to.contain("is damaged");
    expect(alone.stdout.split("\n")).to.have.length.within(800, 1000);
    expect(shared.stdout).to.equal(alone.stdout);
  });

  it("finds a time in a text that is not among the fields", () => {
    const log = fileOf([textColumn("site", "a"), textColumn("taken", "2024-03-14T09:00:00Z"), textColumn("note", "b")]);
    expect(select(log, "--fields note").stdout).to.equal(lines("taken,note", "2024-03-14T09:00:00Z,b"));
  });

  it("refuses a cut file, a part, and a row group past --max-buffer", () => {
    expect(select(fixture("log-none").subarray(0, -1)).stderr).to.contain("cut off: it lacks the footer");
    expect(folderWith({ log: fixture("empty") }).run("select log:a").stderr).to.contain("has no parts");
    expect(select(fixture("constant"), "--max-buffer 1MiB").stderr).to.match(/row group 1 takes .* --max-buffer/);
  });

  it("reads a text that begins like Parquet as text", () => {
    expect(select("PAR1,time\n5,1\n").stdout).to.equal("PAR1,time\n5,1\n");
  });

  it("unpacks numbers of every width", () => {
    for (let width = 0; width < 32; width++) {
      const numbers = fc.sample(fc.nat(2 ** width - 1), { seed: width, numRuns: 16, unbiased: true });
      const bits = numbers.reduceRight((all, number) => (all << BigInt(width)) | BigInt(number), 0n);
      const bytes = Array.from({ length: width * 2 }, (_, at) => Number((bits >> BigInt(at * 8)) & 255n));
      for (const more of [[], [255, 255, 255], [255, 255, 255, 255]])
        expect([...unpackRuns(Buffer.from([5, ...bytes, ...more]), width, new Int32Array(16))]).to.deep.equal(numbers);
    }
  });

  for (const name of ["types", "nested", "log-none", "log-snappy", "log-prefixes"])
    it(`survives damage to ${name}`, () => survivesDamage(fixture(name), ""));
});
