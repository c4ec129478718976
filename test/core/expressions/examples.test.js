// What the twin leaves out: dates, lengths of time, precedence, and the other commands that share the language.
import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

/** Checks what each expression gives in the last row of a table. */
function expectValues(table, wanted, ...flags) {
  const adds = Object.keys(wanted).map((text, place) => `--add=e${place}=${text}`);
  const { status, stdout, stderr } = folderWith({ "log.csv": table }).run(["select", "log.csv", ...adds, ...flags]);
  expect(status, stderr).to.equal(0);
  const cells = stdout.split("\n").at(-2).split(",").slice(-adds.length);
  expect(Object.fromEntries(Object.keys(wanted).map((text, place) => [text, cells[place]]))).to.eql(wanted);
}

describe("expressions of numbers and text", () => {
  it("bind in the usual order", () => {
    expectValues(lines("time,x", "1,3"), {
      "1 + x * 2 - 4 / 2": "5",
      "10 - x - 2": "5",
      "-x % 2": "-1",
      "true or false and false": "true",
      "not x == 4 and x + 1 in [4]": "true",
    });
  });

  it("round the shortest decimal, with halves away from zero", () => {
    expectValues(lines("time,x", "1,1.005"), {
      "round(x, 2)": "1.01",
      "round(-2.5)": "-3",
      "round(0.285, 2)": "0.29",
      "round(1250, -2)": "1300",
      "round(-0.4)": "0",
      "round(x, 0.5)": "",
    });
  });

  it("read the number that a text starts with, and leave the names of functions to fields", () => {
    expectValues(lines("time,w,in,min", '1,"1,234.5 kWh",2,Low'), {
      "number(w)": "1234.5",
      "number(min)": "",
      "in in [1, 2]": "true",
      "min(in, 3)": "2",
      "lower(min)": "low",
    });
  });
});

describe("expressions of times", () => {
  it("subtract exactly", () => {
    expectValues(lines("time,x", "1700000000123456789,1", "1700000000123456790,1"), {
      "time - prev(time)": "1",
      "1ms": "1000000",
    });
    expectValues(lines("time,x", "0,1e-30"), { "time - x": "-1e-30", "time - x * 1": "-1e-30" });
    expectValues(lines("time,x", "2024-03-31T01:59:59.9+01:00,1", "2024-03-31T03:00:00.2+02:00,1"), {
      "time - prev(time)": "0.3",
      "time - prev(time) < 1s": "true",
      "2m": "120",
    });
  });

  it("compare as times if both have a zone, and otherwise as text", () => {
    expectValues(lines("time,x", "2024-06-01T12:00:00+02:00,1"), {
      "time == '2024-06-01T10:00:00Z'": "true",
      "time < '2024-06-01T11:00:00Z'": "true",
      "time < '2024-06-01T11:00:00'": "false",
    });
  });

  it("read the calendar as it is written, or by --zone", () => {
    const table = lines("time,x", "2023-12-31T23:45:00-01:00,1");
    const parts = (...cells) =>
      Object.fromEntries(
        ["year", "month", "day", "weekday", "hour", "minute"].map((name, place) => [
          `${name}(time)`,
          String(cells[place]),
        ]),
      );
    expectValues(table, parts(2023, 12, 31, 7, 23, 45));
    expectValues(table, parts(2024, 1, 1, 1, 6, 15), "--zone=Asia/Kolkata");
  });
});

describe("routes that remember", () => {
  const rows = ["1,a,1", "2,b,9", "3,a,2", "4,b,8", "2.5,a,0", "5,a,2", "6,b,9"];
  const demux = "demux log.csv --by k --route up=x>prev(x) --route new=time>4&&changed(x) --to csv --quiet -o out";
  const wanted = lines("port,time,k,x", "up,3,a,2", "up,6,b,9", "new,6,b,9");

  it("go by each key, see every row, and judge lateness for the whole input", () => {
    const folder = folderWith({ "log.csv": lines("time,k,x", ...rows) });
    expect(folder.run(`${demux} --stats-file stats`).status).to.equal(0);
    expect(folder.read("out")).to.equal(wanted);
    expect(Object.values(JSON.parse(folder.read("stats")).ports)[0].dropped).to.eql({ late: 1, unrouted: 4 });
  });

  it("keep their memories in the state, when each row has a run of its own", () => {
    const folder = folderWith();
    for (let count = 1; count <= rows.length; count++) {
      folder.write("log.csv", lines("time,k,x", ...rows.slice(0, count)));
      const { status, stderr } = folder.run(`${demux} --state state${count === rows.length ? " --finish" : ""}`);
      expect(status, stderr).to.be.oneOf([0, 3]);
    }
    expect(folder.read("out")).to.equal(wanted);
  });
});
