import { readdirSync } from "node:fs";
import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

const folder = folderWith({
  "data.csv": lines("time,x,id", "1,10,p", "2,20,q", "3,30,", "4,40,p"),
  "mode.csv": lines("time,x,mode", "1,0,idle", "3,1,run"),
  "flags.csv": lines("time,up,note,down", "1,Yes,a,OFF", "2,no,b,1.0", "3,0,c,FALSE", "4,on,d,true"),
  "mixed.csv": lines("time,id", "5,p", "1,q", "5,q", "4,p", "5,p"),
  "log.ndjson": lines('{"time":1,"id":7}', '{"time":2,"id":"7"}', '{"time":3,"id":null}', '{"time":4}'),
});

describe("routing", () => {
  it("takes each picked field of a control input as a port", () => {
    expect(
      folder.run(
        "demux data.csv --control flags.csv --fields flags=down,up --fields data=x --ports d,u --otherwise rest",
      ),
    ).to.include({
      stdout: lines("port,time,x", "u,1,10", "d,2,20", "rest,3,30", "d,4,40", "u,4,40"),
      stderr: "",
    });
  });

  it("lets a route see held controls that are not boolean", () => {
    const { stdout } = folder.run(
      "demux data.csv --control mode.csv --hold --route go=mode=='run'&&data.x>30 --route mode.x==0",
    );
    expect(stdout).to.equal(lines("port,time,x,id", "o2,1,10,p", "o2,2,20,q", "go,4,40,p"));
  });

  it("judges each output by its own rows, and keeps the order they came in", () => {
    const { stdout } = folder.run("demux mixed.csv --route id=='p' --route id=='q'||time==4 --stats-file stats");
    expect(stdout).to.equal(lines("port,time,id", "o1,5,p", "o2,1,q", "o2,5,q"));
    expect(JSON.parse(folder.read("stats")).ports.i1).to.eql({
      read: 5,
      used: 3,
      pending: 0,
      dropped: { late: 1, duplicate: 1 },
    });
  });

  it("splits by text, and leaves a row without one unrouted", () => {
    const { stdout } = folder.run("demux log.ndjson --split-by id --otherwise none --output-format csv");
    expect(stdout).to.equal(lines("port,time,id", "7,1,7", "7,2,7", "none,3,", "none,4,"));
  });

  it("warns of a JSON field that no record had", () => {
    expect(folder.run("demux log.ndjson --route speed>1").stderr).to.include('no record had the field "speed"');
  });

  it("warns of an object that is compared, unless with null", () => {
    const input = '{"time":1,"temp":{"value":88}}';
    expect(folder.run("demux --route temp>80", { input }).stderr).to.include('"temp", which is an object');
    expect(folder.run("demux --route temp!=null", { input }).stderr).to.equal("");
  });

  it("refuses a field that is read as a boolean and is none", () => {
    const { status, stderr } = folder.run("demux data.csv --route x");
    expect([status, stderr.split("\n")[0]]).to.eql([1, 'streamop: data.csv:2: x is "10", which is not a boolean']);
  });

  it("encodes what a file's name cannot safely hold", () => {
    const own = folderWith({ log: lines("time,id", "1,../up", "2,a b_c-d.e", "3,50%") });
    own.run("demux log --split-by id --out-dir out");
    expect(readdirSync(own.path("out"))).to.have.members(["%2E.%2Fup.csv", "a b_c-d.e.csv", "50%25.csv"]);
  });
});
