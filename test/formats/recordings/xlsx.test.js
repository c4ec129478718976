import { expect } from "chai";
import fc from "fast-check";
import { shownByCode, spellSerial } from "../../../dist/formats/recordings/xlsx/dates.js";
import { PlainRows } from "../../../dist/formats/recordings/xlsx/plain-rows.js";
import { folderWith, lines } from "../../support/command.js";
import { diceFrom } from "../../support/logs.js";
import { survivesDamage } from "../../support/recordings/damage.js";
import { sheetOf, workbookOf, zipOf } from "../../support/recordings/zip.js";

const styled = (style, number) => [`s="${style}"`, `<v>${number}</v>`];
const run = (book, command = "select book") => folderWith({ book }).run(command);
const select = (sheet, options) => run(workbookOf({ S: sheet }, options));
const PLAIN = sheetOf(["time", "v"], [1, 2]);

describe("a workbook", () => {
  it("gives every kind of cell", () => {
    const kinds = [
      [["", "<v>37.299999999999997</v>"], "37.3"],
      [["", "<v>1.5E-7</v>"], "1.5e-7"],
      [['t="s"', "<v>0</v>"], "a&b"],
      [['t="s"', "<v>1</v>"], "rich text"],
      [['t="b"', "<v>1</v>"], "true"],
      [['t="e"', "<f>1/0</f><v>#DIV/0!</v>"], "#DIV/0!"],
      [["", "<f>1+1</f><v>2</v>"], "2"],
      [['t="str"', "<f>A1</f><v>x_x0041__x005F_x0041_</v>"], "xA_x0041_"],
      [['t="d"', "<v>2024-08-14T01:02:03</v>"], "2024-08-14T01:02:03"],
      ['a,"b"', '"a,""b"""'],
      [undefined, ""],
    ];
    const strings = ["<t>a&amp;b</t>", "<r><t>rich </t></r>\n<r><rPr><b/></rPr><t>text</t></r><rPh><t>no</t></rPh>"];
    const { stdout, stderr } = select(sheetOf(["time", "v"], ...kinds.map(([cell], time) => [time, cell])), {
      strings,
    });
    expect([stdout, stderr]).to.eql([lines("time,v", ...kinds.map(([, text], time) => `${time},${text}`)), ""]);
  });

  it("spells what a format shows, in either system of dates", () => {
    const formats = [22, 14, "hh:mm:ss.000", "[h]:mm", '0.0 "days"'];
    const cells = [45518.5809375, 45518, 0.50000142, 1.5, 3].map((number, at) => styled(at + 1, number));
    const sheet = sheetOf(["time", "a", "b", "c", "d"], cells);
    expect(select(sheet, { formats }).stdout).to.include("2024-08-14T13:56:33,2024-08-14,12:00:00.123,36:00:00,3\n");
    expect(select(sheet, { formats, properties: 'date1904="1"' }).stdout).to.include("2028-08-15T13:56:33,2028-08-15,");
  });

  it("warns of what a format hides, and of a formula without a value", () => {
    const sheet = sheetOf(["time", "v"], [styled(1, 45518.5), ["", "<f>1+1</f><v/>"]]);
    const { stdout, stderr } = select(sheet, { formats: [14] });
    expect(stdout).to.equal(lines("time,v", "2024-08-14,"));
    expect(stderr).to.include("book:S: cell A2 also holds a time of day").and.include("cell B2 has a formula");
  });

  it("finds titles and units, and gives the sheet's row in an error", () => {
    const sheet = sheetOf(["Rig\n4"], [], ["time", "v\n(raw)"], ["s", "V"], [1, "a\nb"], [], [2], ["soon", 3], [4, 5]);
    const { stdout, stderr } = run(workbookOf({ S: sheet }), "select book:S");
    expect(stdout).to.equal(lines('time,"v\n(raw)"', '1,"a\nb"', "2,"));
    expect(stderr).to.include('book:S:8: "soon" is not a time');
    expect(run(workbookOf({ S: sheet }), "select book:S --header-row 3").stdout).to.equal(stdout);
  });

  it("reads prefixed elements, and cells that give no place", () => {
    const sheet = PLAIN.replace(/ r="\w+"/g, "").replace(/<(\/?)/g, "<$1x:");
    expect(select(sheet).stdout).to.equal(lines("time,v", "1,2"));
  });

  it("gives the same past the parser as through it", () => {
    const cells = [
      ["", "<v>1.50</v>"],
      [' t="n" s="1"', "<v> 45518.5 </v>"],
      [' s="1" t="n"', "<f>A1&gt;2</f><v>45519</v>"],
      [' s="0"', '<f t="shared" si="0"/>'],
      [' t="s"', "<v>1</v>"],
      [' t="s"', "<v>2</v>"],
      [' t="s"', "<v>3</v>"],
      [' t="b"', "<v>0</v>"],
      [' t="str"', "<v>row> &amp; a\r\nb</v>"],
      [' t="str"', "<v>a\r\nb</v>"],
      [' t="inlineStr"', '<is><t xml:space="preserve"> é_x0041_\n</t></is>'],
      ["", "<is><t>007</t></is>"],
      ["", "<v><![CDATA[2]]></v>"],
      [' s="1"', ""],
    ];
    const ignored = "<row><c><v>9</v></c></row><row><c><v>9</v></c></row>";
    const dice = diceFrom(3);
    const rows = Array.from({ length: 3000 }, (_, index) => {
      const number = index * 2 + 2;
      const cellOf = ([attributes, content], column) =>
        `<c${dice.pick("", ` r="${"ACE"[column]}${number}"`)}${attributes}${content ? `>${content}</c>` : "/>"}`;
      const own = [["", `<v>${index}</v>`], dice.pick(...cells), dice.pick(...cells)].map(cellOf);
      const between = dice.pick("", "", "", "\n", `<!--${ignored}-->`);
      return `<row r="${number}"${dice.pick("", ' spans="1:3" ht="1.5"')}>${own.join("")}</row>${between}`;
    });
    const sheet = sheetOf(["time", "b", "c", "d", "e"]).replace("</sheetData>", `${rows.join("")}$&`);
    const strings = ["<t>a</t>", "<t> b_x0042_</t>", "<t>c&lt;</t>", "<t>d</t>"];
    const outcomeOf = (mark) => {
      const options = { formats: [14], strings: strings.map((text) => text + mark) };
      return run(workbookOf({ S: sheet.replaceAll("</row>", `${mark}</row>`) }, options), "select book");
    };
    const [quick, plain] = ["", "<?mark?>"].map(outcomeOf);
    expect(plain.stdout.split("\n"), plain.stderr).to.have.length.above(3000);
    expect([quick.stdout, quick.stderr]).to.eql([plain.stdout, plain.stderr]);
  });

  describe("with an odd row among plain ones", () => {
    const rowOf = (time, cell = "") => `<row><c><v>${time}</v></c>${cell}</row>`;
    const around = (row) => select(PLAIN.replace("</sheetData>", `${rowOf(2)}${row}${rowOf(4)}$&`));

    for (const [row, message] of [
      [`<other>${rowOf(3)}</other>`, "has a row that is not directly in its sheetData, after row 3"],
      [rowOf(3, '<c s="0" t="n" s="1"><v>5</v></c>'), "duplicate attribute"],
      [rowOf(3, "<c><f>A&bogus;</f><v>5</v></c>"), "undefined entity"],
      [rowOf(3, "<c><f>A1</f></c>"), "cell B4 has a formula that was never calculated"],
      ['<row spans="1:1" r="9"><c><v>x</v></c></row>', "book:9"],
    ])
      it(`says "${message}"`, () => expect(around(row).stderr).to.contain(message));
  });

  it("holds each plain row to --max-record by itself, wherever a piece ends", () => {
    const rowOf = (time) => `<row><c><v>${time}</v></c><c t="str"><v>${"x".repeat(900 + (time % 97))}</v></c></row>`;
    const rows = Array.from({ length: 3000 }, (_, row) => rowOf(row + 2));
    const book = workbookOf({ S: PLAIN.replace("</sheetData>", `${rows.join("")}$&`) });
    expect(run(book, "window book --agg count() --max-record 4K").stdout).to.match(/,3001\n$/);
  });

  it("has rows as Excel and LibreOffice write them read past the parser", () => {
    const rows = [
      '<row r="2" spans="1:2" x14ac:dyDescent="0.3"><c r="A2" s="1"><v>4</v></c><c r="B2" t="s"><v>0</v></c></row>',
      '<row r="3" customFormat="false" ht="12.8"><c r="A3" s="0" t="n"><f aca="false">A2+1</f><v>5</v></c></row>',
    ].join("");
    const taken = [];
    expect(new PlainRows((number) => taken.push(number)).take(`${rows}<row r="4"><c`, 0)).to.equal(rows.length);
    expect(taken).to.eql(["2", "3"]);
  });

  it("has the sheets that are not empty for its parts, also in an archive", () => {
    const book = workbookOf({ A: PLAIN, Blank: sheetOf([['s="0"', ""]]), Notes: sheetOf(["Ask me"]) });
    const { inputs } = JSON.parse(run(book, "inspect --json book").stdout);
    expect(inputs.map(({ name, format, problem }) => [name, problem ?? format])).to.eql([
      ["A", "xlsx"],
      ["Notes", "book:Notes: cannot tell which field is the time"],
    ]);
    expect(run(zipOf([["b.xlsx", book]]), "select book:b.xlsx:A").stdout).to.equal(lines("time,v", "1,2"));
  });

  for (const [sheet, cause] of [
    [`<!DOCTYPE a [<!ENTITY e "1">]>${PLAIN}`, "has a DTD"],
    [sheetOf(["&e;"]), "is not XML"],
    [PLAIN.slice(0, -5), "is not XML"],
    ["<a>".repeat(99), "is nested too deeply"],
    [PLAIN.replace('r="2"', 'r="1"'), 'has a row "1" after row 1'],
    [PLAIN.replace('r="2"', 'r="99999999999"'), "after row 1"],
    [PLAIN.replace("B2", "ZZZZZ2"), "out of place"],
    [sheetOf([['t="s"', "<v>7</v>"]]), 'has "7" in A1'],
  ]) {
    it(`refuses a sheet that ${cause}`, () => {
      const { status, stderr } = select(sheet);
      expect(stderr).to.include("book is damaged").and.include(cause);
      expect(status).to.equal(1);
    });
  }

  it("says what to do about a cell that has no column, and that works", () => {
    const rows = [
      [1, 2],
      [2, 3],
      [3, 4, "note"],
      [4, 5],
    ];
    expect(select(sheetOf(["time", "v"], ...rows)).stderr).to.match(/book:4: [^]*Give each column of the sheet a name/);
    expect(select(sheetOf(["time", "v", "n"], ...rows)).stdout).to.include("3,4,note\n");
  });

  for (const [kind, member] of [
    ["xlsb", ["xl/workbook.bin", "binary"]],
    ["ods", ["mimetype", "application/vnd.oasis.opendocument.spreadsheet", { method: 0 }]],
  ])
    it(`is refused if it is ${kind}`, () => {
      const { status, stderr } = run(zipOf([member]));
      expect(stderr).to.include(`book is an ${kind} workbook`).and.include("Save it as xlsx");
      expect(status).to.equal(1);
    });

  it("keeps to the limits", () => {
    const long = "x".repeat(3 << 20);
    const shared = run(workbookOf({ S: PLAIN }, { strings: [`<t>${long}</t>`] }), "select book --max-buffer 2MiB");
    expect(shared.stderr).to.include("its table of shared strings takes");
    expect(run(workbookOf({ S: sheetOf([long]) }), "select book --max-record 1MiB").stderr).to.include("--max-record");
  });

  it("survives damage", () => survivesDamage(workbookOf({ S: PLAIN }, { formats: [14], method: 0 }), ":S"));
});

describe("the dates of a workbook", () => {
  it("are told by the code of their format", () => {
    const codes = {
      date: ["yyyy\\-mm\\-dd", "[$-409]d-mmm-yy;@", "mmmm", 'yyyy"年"m"月"d"日"', "DD.MM.YYYY"],
      time: ["h:mm AM/PM", "mm:ss.0", "[$-F400]h:mm:ss\\ AM/PM", "hh:mm:ss,000"],
      both: ["m/d/yy h:mm", 'yyyy-mm-dd"T"hh:mm:ss.000'],
      elapsed: ["[h]:mm:ss", "[mm]:ss.00"],
      undefined: ["General", "0.00E+00", '0 "ms"', "[Red]0.0", "0.0\\ \\m", "#,##0_);(#,##0)", "@", "0.0 m"],
    };
    for (const [shown, list] of Object.entries(codes))
      for (const code of list) expect(String(shownByCode(code)), code).to.equal(shown);
  });

  it("come back to the millisecond", () => {
    const instants = fc.integer({ min: Date.UTC(1900, 2, 1), max: Date.UTC(2170, 0, 1) });
    const holds = (instant) => {
      const serial = Number((instant / 86_400_000 + 25_569).toPrecision(15));
      expect(spellSerial(serial, "both", false)).to.equal(new Date(instant).toISOString().replace(/(\.000)?Z/, ""));
    };
    fc.assert(fc.property(instants, holds), { seed: 1, numRuns: 2000 });
  });

  it("are right at the edges", () => {
    const dates = [1, 59, 60, 61, 45518.9999999999, 2958465, 2958466, -1].map((days) =>
      spellSerial(days, "date", false),
    );
    expect(dates).to.eql([
      "1900-01-01",
      "1900-02-28",
      "1900-02-29",
      "1900-03-01",
      "2024-08-15",
      "9999-12-31",
      undefined,
      undefined,
    ]);
  });
});
