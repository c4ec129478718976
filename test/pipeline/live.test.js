import { expect } from "chai";
import { appendFileSync, createWriteStream, renameSync } from "node:fs";
import { folderWith, lines } from "../support/command.js";
import { makeFifos, textOf, until, watch } from "../support/live.js";

const CLEAN = { status: 0, stderr: "" };
const rows = (count, spell) => Array.from({ length: count }, (_, index) => `${spell(index)}\n`).join("");

describe("live results", () => {
  it("leave as soon as they are certain", async () => {
    const run = watch(folderWith().start("join --ports 2 --layout wide"));
    run.send(lines("port,time,value", "i1,1,a", "i2,1,b"));
    await run.shows("1,a,b\n");
    run.send("i2,2,d\ni1,2,");
    run.send("c\n");
    await run.shows("2,c,d\n");
    expect(await run.end()).to.include({ ...CLEAN, stdout: lines("time,o1,o2", "1,a,b", "2,c,d") });
  });

  it("reach the files of --out-dir while the run goes on", async () => {
    const folder = folderWith();
    const run = watch(folder.start("demux --split-by key --out-dir out"));
    run.send(lines('{"time":1,"key":"a"}'));
    await until(() => textOf(folder, "out/a.ndjson") === lines('{"time":1,"key":"a"}'));
    expect(await run.end()).to.include(CLEAN);
  });
});

describe("FIFOs", () => {
  it("may be opened and fed in any order", () => {
    const folder = folderWith();
    const names = [..."abcdefgh"];
    makeFifos(folder, ...names);
    const feed = `for name in ${names.toReversed().join(" ")}; do printf 'time,value\\n1,%s\\n' $name > $name; done`;
    const stdout = lines(`time,${names}`, `1,${names}`);
    expect(folder.shell(`${feed} & streamop join ${names.join(" ")}`)).to.include({ ...CLEAN, stdout });
  });

  for (const start of ["", "head -2 log >&3;"]) {
    it(`may share a producer that runs far ahead on one, ${start ? "after" : "before"} the other's first row`, () => {
      const folder = folderWith({ log: `time,value\n${rows(200_000, (index) => `${index},${index}`)}` });
      makeFifos(folder, "a", "b");
      const feed = `(exec 3>a 4>b; ${start} cat log >&4; tail -n +${start ? 3 : 1} log >&3)`;
      const result = folder.shell(`${feed} & streamop join a b | tail -1`);
      expect(result).to.include({ ...CLEAN, stdout: "199999,199999,199999\n" });
    });
  }

  it("take output, whichever is read first, and end even when they got nothing", () => {
    const folder = folderWith({ log: lines('{"time":1,"n":1}', '{"time":2,"n":2}') });
    makeFifos(folder, "a", "b", "c");
    const demux = "streamop demux log --route n==1 --route n==2 --route n==3 -o o1=a -o o2=b -o o3=c";
    const stdout = lines('{"time":2,"n":2}', '{"time":1,"n":1}');
    expect(folder.shell(`${demux} & cat c b a; wait $!`)).to.include({ ...CLEAN, stdout });
  });

  it("need no reader for a run to report its error", () => {
    const folder = folderWith({ log: lines("time,n", "1,1", "2,2", "3x,3", "4,4") });
    makeFifos(folder, "out");
    const { status, stderr } = folder.run("demux log --route true -o out");
    expect(stderr).to.include("log:4:");
    expect(status).to.equal(1);
  });
});

describe("--follow", () => {
  it("goes on across growth, rotation and truncation, and an unfinished line waits", async () => {
    const folder = folderWith({ log: "" });
    const run = watch(folder.start("demux log --route true -o o1=- --follow"));
    appendFileSync(folder.path("log"), "time,x\n1,a\n2,b");
    await run.shows("1,a\n");
    appendFileSync(folder.path("log"), "b\n");
    await run.shows("2,bb\n");
    renameSync(folder.path("log"), folder.path("log.1"));
    appendFileSync(folder.path("log.1"), "3,c\n");
    folder.write("log", lines("time,x", "4,a long row"));
    await run.shows("4,a long row\n");
    folder.write("log", lines("5,e"));
    await run.shows("5,e\n");
    const stdout = lines("time,x", "1,a", "2,bb", "3,c", "4,a long row", "5,e");
    expect(await run.stop()).to.include({ status: 143, stderr: "", stdout });
  });

  it("goes on from a state that was saved at a signal", async () => {
    const folder = folderWith({ "a.csv": "time,x\n1,a\n2,b\n3,", "b.csv": lines("time,y", "1,p") });
    const args = "join a.csv b.csv -o out.csv --state state";
    const run = watch(folder.start(`${args} --follow`));
    await until(() => textOf(folder, "out.csv").includes("1,a,p"));
    expect(await run.stop("SIGINT")).to.include({ status: 130, stderr: "" });
    appendFileSync(folder.path("a.csv"), "c\n");
    appendFileSync(folder.path("b.csv"), lines("2,q", "3,r"));
    expect(folder.run(`${args} --finish`)).to.include(CLEAN);
    expect(folder.read("out.csv")).to.equal(lines("time,x,y", "1,a,p", "2,b,q", "3,c,r"));
  });

  it("refuses a run that has only pipes", () => {
    const { status, stderr } = folderWith().run("demux --route true --follow", { input: "" });
    expect(stderr).to.include("--follow applies only to regular files");
    expect(status).to.equal(2);
  });

  it("refuses a file that is newest-first", () => {
    const folder = folderWith({ log: lines("time,x", "3,c", "2,b", "1,a") });
    const { status, stderr } = folder.run("demux log --route true --follow", { timeout: 10_000 });
    expect(stderr).to.include("log is newest-first");
    expect(status).to.equal(2);
  });
});

describe("--idle-timeout", () => {
  const cases = [
    ["join a b --how left", "1,a,p\n2,b,\n4,c,\n"],
    ["join a b --how outer", "1,a,p\n2,b,\n4,c,\n"],
    ["join a b --match nearest", "1,a,p\n2,b,p\n4,c,p\n"],
    ["join a b --every 1", "1,a,p\n2,b,p\n3,b,p\n4,c,p\n"],
    ["demux a --control b --hold --route y=='p' -o o1=-", "1,a\n2,b\n4,c\n"],
  ];
  for (const [args, expected] of cases) {
    it(`goes on without a silent port, whose messages are then late: ${args}`, async () => {
      const folder = folderWith();
      makeFifos(folder, "a", "b");
      const run = watch(folder.start(`${args} --idle-timeout 30ms --stats-file stats`));
      const [lead, other] = ["a", "b"].map((name) => createWriteStream(folder.path(name)));
      await new Promise((resolve) => other.write(lines("time,y", "1,p"), resolve));
      lead.write(lines("time,x", "1,a", "2,b", "4,c", "9,d"));
      await run.shows(expected);
      other.end(lines("2,q"));
      lead.end();
      expect((await run.ended).stderr).to.include("late");
      expect(Object.values(JSON.parse(folder.read("stats")).ports)[1].dropped).to.deep.equal({ late: 1 });
    });
  }

  it("gives up a port of a tagged input that never runs dry", () => {
    const endless = "(echo port,time,value; seq -f 'i1,%.0f,a' 1 inf || true) 2>/dev/null";
    const result = folderWith().shell(`${endless} | streamop join --ports 2 --how left --idle-timeout 10ms | head -2`);
    expect(result).to.include({ ...CLEAN, stdout: lines("port,time,value", "o1,1,a") });
  });

  it("gives up a port of a tagged input", async () => {
    const run = watch(folderWith().start("join --ports 2 --how left --layout wide --idle-timeout 30ms"));
    run.send(lines("port,time,value", "i1,1,a"));
    await run.shows("1,a,\n");
    const result = await run.end(lines("i2,2,q", "i1,2,b"));
    expect(result).to.include({ ...CLEAN, stdout: lines("time,o1,o2", "1,a,", "2,b,q") });
  });

  it("gives up a port that is silent from the start, and takes it in when it speaks", async () => {
    const folder = folderWith({ a: lines('{"time":1,"value":"a"}') });
    const run = watch(folder.start("join a b=- --how outer --idle-timeout 30ms"));
    await run.shows("\n");
    const stdout = lines('{"time":1,"a":"a","b":null}', '{"time":2,"a":null,"b":"q"}');
    expect(await run.end(lines('{"time":2,"value":"q"}'))).to.include({ ...CLEAN, stdout });
  });
});

describe("--max-buffer", () => {
  it("names the port of a tagged input that is awaited", () => {
    const input = rows(20_000, (index) => `{"port":"temp","time":${index},"value":1}`);
    const { status, stderr } = folderWith().run("join --ports temp,rpm --max-buffer 100k", { input });
    expect(stderr).to.match(/--max-buffer limit of 100.*port i2 \(rpm\) is awaited/);
    expect(status).to.equal(1);
  });

  it("names a silent FIFO", () => {
    const folder = folderWith();
    makeFifos(folder, "quiet");
    const input = `time,x\n${rows(100_000, (index) => `${index},1`)}`;
    const { status, stderr } = folder.run("join - quiet --max-buffer 100k", { input });
    expect(stderr).to.match(/--max-buffer limit.*port i2 \(quiet\) is awaited/);
    expect(status).to.equal(1);
  });
});
