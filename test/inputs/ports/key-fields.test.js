import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

const folder = folderWith({
  "t.csv": lines("time,venue,sym,px", "2,X,A,1", "2,Y,A,2", '2,"X,A",,3'),
  "q.csv": lines("time,ticker,mkt,bid", "1,A,Y,8", "1,A,X,7", '1,"A,",X,9'),
  "q.ndjson": lines('{"time":1,"id":{"mkt":"Y","ticker":"A"},"bid":8}'),
  "a.csv": lines('time,"Site, name",b=c,n', "1,p,u,1", "1,q,v,2"),
  "b.csv": lines('time,"Site, name",b=c,m', "1,q,u,3", "1,p,v,4"),
});
const BY = "--match backward --by venue,sym --by q=mkt,ticker";
const JOINED = lines("time,venue,sym,px,bid", "2,X,A,1,7", "2,Y,A,2,8");

describe("the fields of --by", () => {
  it("are compared in order, each apart from its neighbour, and written once", () => {
    expect(folder.run(`join t.csv q.csv ${BY}`).stdout).to.equal(JOINED);
  });

  it("may be nested", () => {
    const { stdout } = folder.run(
      "join t.csv q.ndjson --match backward --by venue,sym --by q=id.mkt,id.ticker --to ndjson",
    );
    expect(JSON.parse(stdout)).to.deep.equal({ time: 2, t: { venue: "Y", sym: "A", px: 2 }, q: { bid: 8 } });
  });

  it("may have a comma or an = in their names", () => {
    const header = 'time,"Site, name"';
    expect(folder.run(["join", "a.csv", "b.csv", "--by", "site, name"]).stdout).to.equal(
      lines(`${header},a.b=c,n,b.b=c,m`, "1,p,u,1,v,4", "1,q,v,2,u,3"),
    );
    expect(folder.run("join a.csv b.csv --by b=c").stdout).to.contain("1,p,u,1,q,3\n1,q,v,2,p,4\n");
    expect(folder.run(["join", "a.csv", "a.csv", "--by", "Site, name,b=c"]).stdout).to.contain("1,q,v,2,2\n");
  });

  it("keep their meaning from one run to the next", () => {
    const own = folderWith({ "t.csv": lines("time,venue,sym,px"), "q.csv": folder.read("q.csv") });
    own.run(`join t.csv q.csv ${BY} --state s -o out.csv`);
    own.write("t.csv", folder.read("t.csv"));
    own.run(`join t.csv q.csv ${BY} --state s -o out.csv --finish`);
    expect(own.read("out.csv")).to.equal(JOINED);
  });

  for (const [options, words] of [
    ["--by venue,sym", "add --by q=FIELDS"],
    ["--by q=mkt", "--by names no key for t"],
    ["--by venue,sym --by q=mkt", "2 fields for t, but 1 for q"],
    ["--by qq=mkt", 'Nor is an input called "qq"'],
  ]) {
    it(`are refused in ${options}`, () => {
      const { status, stderr } = folder.run(`join t.csv q.csv ${options}`);
      expect(stderr).to.contain(words);
      expect(status).to.equal(2);
    });
  }
});
