import { expect } from "chai";
import { pipeline } from "../../../dist/index.js";
import { all } from "../../library/support.js";
import { folderWith, lines } from "../../support/command.js";
import { watch } from "../../support/live.js";
import { refusesAndAdvises } from "../../support/refusals.js";

const folder = folderWith({
  "log.csv": lines("time,sym,temp", "1,a,5.0", "2,b,7", "4,a,9"),
  "jumbled.csv": lines("time,x", "1,1", "3,3", "3,4", "2,2", "5,5"),
  "newest.csv": lines("time,x", "3,9", "2,4", "1,1"),
  "odd.csv": lines("time,on,w", "1,true,12 W", "2,maybe,5", "3,true,7"),
  "nested.ndjson": lines('{"time":1,"p":{"x":3.0,"y":4},"d":[{"s":"up"}]}', '{"time":2,"p":{"x":1},"d":[]}'),
});
const select = (words) => folder.shell(`streamop select ${words}`);
const outputOf = (words) => select(words).stdout;

describe("select", () => {
  it("only converts if it has no options, and keeps rows that are out of order", () => {
    expect(select("jumbled.csv")).to.include({ status: 0, stdout: folder.read("jumbled.csv"), stderr: "" });
    expect(outputOf("newest.csv")).to.equal(folder.read("newest.csv"));
    expect(outputOf("log.csv --until 2 --to ndjson")).to.equal(lines('{"time":1,"sym":"a","temp":5.0}'));
  });

  it("takes a name for an added field's in another case, unless the input has that very name", () => {
    expect(outputOf("log.csv --until 2 --add Hot=1 --add TEMP=6 --add a=hot --add b=temp")).to.equal(
      lines("time,sym,temp,Hot,TEMP,a,b", "1,a,5.0,1,6,1,5.0"),
    );
  });

  it("replaces a field where it stands, shows later expressions the earlier, and filters after all of them", () => {
    expect(outputOf("log.csv --add 'a=temp*2' --add 'sym=a+1' --add k=1.50 --where 'sym > 11'")).to.equal(
      lines("time,sym,temp,a,k", "2,15,7,14,1.50", "4,19,9,18,1.50"),
    );
  });

  it("shows a later expression an infinite result as the empty cell that it is written as", () => {
    expect(outputOf("log.csv --until 2 --add 'a=temp/0' --add 'b=a == null' --fields b")).to.equal(
      lines("time,b,a", "1,true,"),
    );
  });

  it("picks among old and added fields, and renames last", () => {
    expect(outputOf("log.csv --until 2 --add a=sym --add b=temp --fields b,temp --rename temp=t")).to.equal(
      lines("time,b,t,a", "1,5.0,5.0,a"),
    );
  });

  it("reads and keeps nested records", () => {
    expect(outputOf("nested.ndjson --add 'r=hypot(p.x, p.y)' --add 's=d[0].s' --fields p")).to.equal(
      lines('{"time":1,"p":{"x":3.0,"y":4},"r":5,"s":"up"}', '{"time":2,"p":{"x":1},"r":null,"s":null}'),
    );
  });

  it("drops late rows, keeps duplicates and sorts a newest-first file for a function that remembers", () => {
    const { stdout, stderr } = select("jumbled.csv --add 'p=prev(x)'");
    expect(stdout).to.equal(lines("time,x,p", "1,1,", "3,3,1", "3,4,3", "5,5,4"));
    expect(stderr).to.match(/jumbled\.csv:5.*late/);
    expect(outputOf("newest.csv --add 'p=prev(x)'")).to.equal(lines("time,x,p", "1,1,", "2,4,1", "3,9,4"));
  });

  it("stops at a condition that is no boolean, or skips and counts the row", () => {
    const stopped = select("odd.csv --where on");
    expect(stopped).to.include({ status: 1, stdout: lines("time,on,w", "1,true,12 W") });
    expect(stopped.stderr).to.include('odd.csv:3: on is "maybe"').and.include("--on-error skip");
    expect(outputOf("odd.csv --where on --on-error skip --stats-file stats")).to.equal(
      lines("time,on,w", "1,true,12 W", "3,true,7"),
    );
    expect(JSON.parse(folder.read("stats")).inputs.odd).to.eql({ rows: 3, dropped: { invalid: 1 } });
  });

  it("warns of text in a calculation, with advice that works, but not in a branch that is not taken", () => {
    expect(select("odd.csv --add 'v=w*2'").stderr).to.include("odd.csv:2").and.include("number(w) reads it as 12");
    const stdout = lines("time,v", "1,24", "2,10", "3,14");
    expect(select("odd.csv --add 'v=number(w)*2' --fields v")).to.include({ stdout, stderr: "" });
    expect(select("odd.csv --add 'v=if(time > 1, w*2, 24)' --fields v")).to.include({ stdout, stderr: "" });
  });

  it("raises an alarm on a live pipe as soon as its row comes", async () => {
    const live = watch(folder.start(["select", "--where", "rose(lasted(temp > 80, 30s))"]));
    const rows = ["00:00,81", "00:20,70", "00:25,82", "00:54,83", "00:55,84"].map((row) => `2024-01-01T10:${row}`);
    live.send(lines("time,temp", ...rows));
    await live.shows(":55,84\n");
    const { stdout } = await live.end(lines("2024-01-01T10:01:30,85"));
    expect(stdout).to.equal(lines("time,temp", "2024-01-01T10:00:55,84"));
  });

  it("holds a moving mean to --max-buffer, and gives back what has grown old", () => {
    folder.write("long.csv", lines("time,x", ...Array.from({ length: 40_000 }, (_, time) => `${time},1`)));
    const refused = select("long.csv --add 'm=moving_mean(x, 50000)' --max-buffer 1M");
    expect(refused.status).to.equal(1);
    expect(refused.stderr).to.include("--max-buffer");
    expect(outputOf("long.csv --add 'm=moving_sum(x, 50)' --max-buffer 1M --since 39999")).to.equal(
      lines("time,x,m", "39999,1,50"),
    );
  });

  it("is a step of pipeline()", async () => {
    const options = { add: ["d=temp - prev(temp)", "hot=temp > 8"], where: "d != null", by: "sym", rename: ["sym=id"] };
    const records = await all(pipeline().select(folder.path("log.csv"), options).records());
    expect(records).to.eql([{ time: 4, id: "a", temp: 9, d: 4, hot: true }]);
  });
});

describe("select's advice", () => {
  const last = (field, value) => lines(`time,sym,temp${field}`, `4,a,9${value}`);
  refusesAndAdvises(
    folder,
    [
      ["--add 'temp*2'", "Begin with NAME=", "--add 'a=temp*2'", last(",a", ",18")],
      ["--add a=tmp", "Did you mean temp?", "--add a=temp", last(",a", ",9")],
      ["--add 'a=mean(temp)'", "mean() is for window --agg", "--add a=temp", last(",a", ",9")],
      ["--add 'a=sqr(temp)'", "Did you mean sqrt?", "--add 'a=sqrt(temp)'", last(",a", ",3")],
      ["--add 'a=pow(temp)'", "Call it as pow(x, y)", "--add 'a=pow(temp, 2)'", last(",a", ",81")],
      ["--where temp=9", "Compare with ==", "--where temp==9", last("", "")],
      ["--where sym==a", "Put text in 'quotes'", `--where "sym=='a'"`, last("", "")],
      ["--where 'sym =~ /(|a/'", "Put \\ before", "--where 'sym =~ /\\(|a/'", last("", "")],
      ["--where 'lasted(temp>1, 3s)'", "--time-unit s", "--where 'lasted(temp>1, 3s)' --time-unit s", last("", "")],
      [
        "--where 'lasted(temp>1, temp)'",
        "a number in the times' own unit",
        "--where 'lasted(temp>1, 3)'",
        last("", ""),
      ],
      ["--add 's=moving_sum(temp, 0)'", "above zero", "--add 's=moving_sum(temp, 3)'", last(",s", ",16")],
      ["--rename tmp=t", "Did you mean temp?", "--rename temp=t", lines("time,sym,t", "4,a,9")],
      ["--rename temp=sym", "Rename the other", "--rename temp=sym --rename sym=s", lines("time,s,sym", "4,a,9")],
      ["--by sym", "a function that remembers", "--by sym --add 'p=prev(temp)'", last(",p", ",5.0")],
    ].map(([bad, words, good, output]) => [`select log.csv ${bad}`, words, `select log.csv --since 4 ${good}`, output]),
  );
});

describe("a text that many rows share", () => {
  it("is recased anew by each function", () => {
    const { run } = folderWith({ a: lines("time,id", '1,"a,B"', '2,"a,B"') });
    expect(run("select a --add up=upper(id) --add down=lower(id)").stdout).to.equal(
      lines("time,id,up,down", '1,"a,B","A,B","a,b"', '2,"a,B","A,B","a,b"'),
    );
  });
});
