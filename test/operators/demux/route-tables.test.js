import { expect } from "chai";
import { ENVIRONMENT, folderWith, lines } from "../../support/command.js";

describe("a demux by routes", () => {
  it("writes the rows before a duplicate that stops it, with one route as with two", () => {
    const { run } = folderWith({ log: lines("time,v", "1,1", "2,1", "3,1", "3,1", "4,1") });
    for (const routes of ["--route a=v>0", "--route a=v>0 --route b=v<0"])
      expect(run(`demux log ${routes} --duplicates error`)).to.include({
        status: 1,
        stdout: lines("port,time,v", "a,1,1", "a,2,1", "a,3,1"),
      });
  });

  it("takes a thousand long routes in little more than a vector each, and keeps their constants apart", () => {
    const routeOf = (route) => [0, 1, 2, 3, 4, 5].map((part) => `v==${route * 6 + part}`).join("||");
    const routes = Array.from({ length: 1000 }, (_, route) => ["--route", `${routeOf(route)}||k=="k${route}"`]);
    const { run } = folderWith({ log: lines("time,v,k", "1,5,k7", "2,5999,x", "3,6000,x") });
    const env = { ...ENVIRONMENT, STREAMOP_FIRST_ADDRESS: 3.25 * 2 ** 30 };
    expect(run(["demux", "log", ...routes.flat()], { env })).to.include({
      stderr: "",
      stdout: lines("port,time,v,k", "o1,1,5,k7", "o8,1,5,k7", "o1000,2,5999,x"),
    });
  });
});
