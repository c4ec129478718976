import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

describe("rows that no route takes", () => {
  it("have the same accounts whether they are skipped at once or, for --rejects, dropped one by one", () => {
    const rows = Array.from({ length: 5000 }, (_, index) => `${index % 700 === 9 ? index - 8 : index},${index % 7}`);
    const folder = folderWith({ "log.csv": lines("time,x", ...rows) });
    const command = "demux log.csv --route a=x==2 --route b=x==2||x==4 --stats";
    const [skipped, dropped] = [folder.run(command), folder.run(`${command} --rejects rejects.csv`)];
    const accountsOf = ({ stderr }) =>
      stderr
        .slice(stderr.search(/^port /m))
        .split("\n")
        .slice(0, 2);
    expect(skipped.stdout).to.equal(dropped.stdout);
    expect(accountsOf(skipped)).to.eql(accountsOf(dropped));
    expect(accountsOf(skipped).join()).to.match(/3,?572/);
  });
});
