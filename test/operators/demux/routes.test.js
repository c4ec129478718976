import { expect } from "chai";
import { UsageError } from "../../../dist/core/errors.js";
import { parseRoutes } from "../../../dist/operators/demux/routes.js";
import { folderWith, lines } from "../../support/command.js";

/** Makes each expression a route, and checks which of them take the one row. */
function check(content, holding, failing) {
  const all = [...holding, ...failing];
  const routes = all.map((expression) => `--route=${expression}`);
  const run = folderWith({ log: content }).run(["demux", "log", ...routes, "--output-format", "ndjson", "--quiet"]);
  expect(run).to.include({ status: 0, stderr: "" });
  expect([...run.stdout.matchAll(/^\{"port":"o(\d+)"/gm)].map(([, port]) => all[port - 1])).to.eql(holding);
}

describe("expressions", () => {
  const numbers = lines("time,a,b,yes,no", "1,6,-4,on,0.0");

  it("calculate with JavaScript's precedence", () => {
    const holding = ["a+b*2==-2", "(a+b)*2==4", "a-b-1==9", "a/b/3==-.5", "b%3==-1", "-a< -5", "abs(b*a)==2.4e1"];
    check(
      numbers,
      [...holding, "a>1==b<1", "a/0>1e308", "yes||no&&no", "a*0.1>.6"],
      ["a<b", "(yes||no)&&no", "0/no<1"],
    );
  });

  it("bind not more loosely than a comparison, and ! more tightly", () => {
    check(
      numbers,
      ["not a<b", "not no and yes", "not not yes", "not no==5", "no or not no"],
      ["!no==5", "not yes or no"],
    );
  });

  it("compare exactly, where doubles cannot", () => {
    const holding = [
      "id>9007199254740992",
      "id==9007199254740993",
      "id>less",
      "-9007199254740993<low",
      "x==1.5",
      "x<1.50000000000000000001",
    ];
    const failing = ["id==9007199254740992", "id==less", "x>=1.50000000000000000001"];
    check(lines("time,id,less,low,x", "1,9007199254740993,9007199254740992,-9007199254740992,1.500"), holding, failing);
    check(
      lines('{"time":1,"id":9007199254740993,"less":9007199254740992,"low":-9007199254740992,"x":15e-1}'),
      holding,
      failing,
    );
  });

  it("read text as a number only beside a number", () => {
    const holding = ["code==7", "code=='007'", "code+1==8", "mode=='it\\'s'", 'mode=="it\'s"', "mode>'a'", "mode!=3"];
    const failing = ["code=='7'", "mode<3", "mode>=3", "mode==3", "mode+1>0"];
    check(lines("time,code,mode", "1,007,it's"), holding, failing);
    check(lines('{"time":1,"code":"007","mode":"it\\u0027s"}'), holding, failing);
  });

  it("make a comparison with a missing value false, but for null", () => {
    const holding = ["gap==null", "null==gap", "x!=null", "!gap", "not gap>1", "gap+1==null"];
    const failing = ["gap!=null", "x==null", "gap!=1", "gap<1", "gap==gap", "gap", "x>null", "gap==false"];
    for (const content of [lines("time,x,gap", "1,0,"), '{"time":1,"x":0,"gap":null}', '{"time":1,"x":0}'])
      check(content, holding, failing);
  });

  it("follow a path through an array of objects", () => {
    const record = { time: 1, d: [{ s: 1 }, { s: "x", q: { r: [4, 5] } }] };
    check(JSON.stringify(record), ["d[0].s==1", "d[1].s=='x'", "d[1].q.r[1]==5", "d[0].q==null"], ["d[2].s!=null"]);
  });

  it("compare two dates as times only if both have a zone, or neither", () => {
    check(
      lines("time,zoned,local", "1,2024-03-14T10:00:00+01:00,2024-03-14 09:00"),
      ["zoned=='2024-03-14T09:00Z'", "local=='14 Mar 2024 09:00:00'", "local>'2024-3-4'"],
      ["zoned==local", "zoned>'2024-03-14T09:30Z'"],
    );
  });

  it("find paths, elements and quoted names, a literal name first", () => {
    const record = { time: 1, pose: { x: 1, y: 2 }, "pose.x": 3, value: [4, [5, 6], "a,b", true], "Temp (°C)": 7 };
    const holding = ["pose.x==3", "pose.y==2", "value[0]==4", "value[1][1]==6", "value[2]=='a,b'", "value[3]", "true"];
    check(
      JSON.stringify(record),
      [...holding, "`Temp (°C)`==7", "log.pose.y==2", "pose!=null", "time==1"],
      ["value[4]!=null"],
    );
    check(lines("time,v,w[0]", '1,"[1, 2]",3'), ["v[1]==2", "w[0]==3"], ["v[2]!=null"]);
  });

  it("give JavaScript's own names no meaning", () => {
    check('{"time":1,"x":1}', ["constructor==null", "x.__proto__==null", "process.pid==null"], ["toString"]);
  });

  it("take a name from one word and a lone =", () => {
    expect(parseRoutes(["hot=t>3", "t==3", "t>=3", "all = true"]).map(({ name }) => name)).to.eql([
      "hot",
      undefined,
      undefined,
      "all",
    ]);
  });

  for (const [text, words] of [
    ["armed=1", "armed==1"],
    ["mode='auto'", "mode=='auto'"],
    ["false", "no field"],
    ["a>1 and b=2", "Compare with =="],
    ["a===1", "character 4"],
    ["a >", "more is expected"],
    ["(a", "more is expected"],
    ["a b", "unexpected b"],
    ["a=='x", "not closed"],
    ["exit(1)", "there is no function exit() They are: abs, "],
    ["(".repeat(3000), "too long"],
  ]) {
    it(`refuse ${text.slice(0, 12)}`, () => {
      const saysWhy = ({ message, fix }) => `${message} ${fix}`.includes(words);
      expect(() => parseRoutes([text]))
        .to.throw(UsageError)
        .that.satisfies(saysWhy);
    });
  }
});
