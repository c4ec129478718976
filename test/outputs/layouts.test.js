import { expect } from "chai";
import { folderWith, lines } from "../support/command.js";

const folder = folderWith({
  "a.csv": lines("x,t,id", "1.10,1.0,p", "2.20,2.0,p"),
  "b.csv": lines("time,x,id", "1,0.1,p", "4,0.7,p"),
  "v.csv": lines("time,value", "1.000,yes"),
  "ids.csv": lines("time,ID,id", "1,9,p"),
  "port.csv": lines("time,port", "1,80"),
  "cells.csv": lines("time,a,b,c,d,e,f", '1,-1.50e3,true,,007,+1,"say ""hi"", then"'),
  "j.ndjson": lines('{"pose":{"x":1,"at":[0, 2]},"ts":1,"s":"a"}', '{"ts":3,"s":"b,c","pose":{"at":[1,4],"x":2}}'),
  "grows.ndjson": lines('{"time":1,"x":1}', '{"time":2,"x":2,"y":3}'),
  "dates.csv": lines("Date,Time,y", "2024-05-01,10:00:00.5,1", "2024-05-01,10:00:02,2"),
  "formula.ndjson": lines('{"time":1,"s":"=1+1","n":-1}'),
});

describe("layouts", () => {
  for (const [what, command, ...expected] of [
    ["names shared and lone fields", "join a.csv b.csv v.csv", "a.x,t,a.id,b.x,b.id,v", "1.10,1.0,p,0.1,p,yes"],
    ["keeps a lone value from the time's name", "join b.csv time=v.csv", "time,x,id,time.value", "1,0.1,p,yes"],
    ["keeps a field that is named almost like the key", "join b.csv ids.csv --by id", "time,x,id,ID", "1,0.1,p,9"],
    ["writes a key once", "join a.csv b.csv --by id --source-times", "a.x,t,id,b.time,b.x", "1.10,1.0,p,1,0.1"],
    [
      "puts a JSON lead's time first",
      "join j.ndjson v.csv --output-format csv",
      "ts,pose.x,pose.at,s,v",
      '1,1,"[0,2]",a,yes',
    ],
    [
      "writes null for no match",
      "join a.csv v.csv --how left --source-times --types any,boolean --fields a=x --output-format ndjson",
      '{"t":1.0,"a":{"x":1.10},"v.time":1.000,"v":true}',
      '{"t":2.0,"a":{"x":2.20},"v.time":null,"v":null}',
    ],
    [
      "gives an outer row its time",
      "join a.csv b.csv --how outer --since 2 --fields x",
      "t,a.x,b.x",
      "2.0,2.20,",
      "4,,0.7",
    ],
    [
      "moves a field out of the tag's way",
      "join port.csv v.csv --layout tagged",
      "port,time,port.port,value",
      "port,1,80,",
      "v,1.000,,yes",
    ],
    [
      "stamps a matched message with the output time",
      "join a.csv b.csv --match backward -o b=-",
      "time,x,id",
      "1,0.1,p",
      "2.0,0.1,p",
    ],
    ["spells a shifted lead plainly", "join a.csv b.csv --shift a=2 --fields x -q", "t,a.x,b.x", "4,2.20,0.7"],
    [
      "rewrites times",
      "join v.csv port.csv --time-unit ms --output-time iso",
      "time,v,port",
      "1970-01-01T00:00:00.001Z,yes,80",
    ],
    [
      "spells a grid of dates as ISO",
      "join p=dates.csv q=dates.csv --every 1s",
      "time,p.y,q.y",
      "2024-05-01T10:00:01,1,1",
      "2024-05-01T10:00:02,2,2",
    ],
    [
      "interpolates numbers, and copies the rest and exact hits",
      "join a.csv j.ndjson --match linear --fields a=x",
      "t,x,pose.x,pose.at,s",
      '1.0,1.10,1,"[0,2]",a',
      '2.0,2.20,1.5,"[0.5,3]",a',
    ],
    [
      "turns cells into JSON",
      "demux cells.csv --route true -o o1=- --output-format ndjson",
      '{"time":1,"a":-1.50e3,"b":true,"c":null,"d":"007","e":"+1","f":"say \\"hi\\", then"}',
    ],
    [
      "finds JSON's columns by name",
      "demux j.ndjson --route true -o o1=- --output-format tsv",
      "pose.x\tpose.at\tts\ts",
      "1\t[0,2]\t1\ta",
      "2\t[1,4]\t3\tb,c",
    ],
    ["writes a header with no rows", "join a.csv v.csv --since 9", "x,t,id,v"],
    [
      "guards a spreadsheet",
      "demux formula.ndjson --route true --output-format csv --spreadsheet",
      "\ufeffport,time,s,n",
      "o1,1,'=1+1,-1",
    ],
  ]) {
    it(what, () => {
      expect(folder.run(command)).to.include({ stderr: "", stdout: lines(...expected), status: 0 });
    });
  }

  it("refuses a later new key, unless --fields gave it a column", () => {
    const command = "demux grows.ndjson --route true --output-format csv";
    expect(folder.run(command).stderr).to.match(/grows\.ndjson:2: [^]*--fields/);
    expect(folder.run(`${command} --fields y,x`).stdout).to.equal(lines("port,time,y,x", "o1,1,,1", "o1,2,3,2"));
  });

  it("warns of a formula that reaches a table unguarded", () => {
    expect(folder.run("demux formula.ndjson --route true --output-format csv").stderr).to.include("--spreadsheet");
  });

  it("writes a file for each output, also an empty one", () => {
    folder.run("demux b.csv --route none=x>5 --route all=true --route own=x>.5 --out-dir out -o own=own.ndjson");
    expect(["out/none.csv", "out/all.csv", "own.ndjson"].map(folder.read)).to.eql([
      lines("time,x,id"),
      folder.read("b.csv"),
      lines('{"time":4,"x":0.7,"id":"p"}'),
    ]);
  });
});
