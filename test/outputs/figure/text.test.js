import { expect } from "chai";
import { PLOT } from "../../../dist/operators/plot/index.js";
import { textOf } from "../../../dist/outputs/figure/text.js";
import { Run } from "../../../dist/pipeline/run.js";
import { planChain } from "../../../dist/plan/chain.js";
import { each, ENVIRONMENT, folderWith, lines } from "../../support/command.js";
import { plotted } from "../../support/figures.js";

function drawn(log, options, COLUMNS, LINES = 8) {
  const { status, stderr, stdout } = folderWith({ log }).run(`plot log ${options}`.trim(), {
    env: { ...ENVIRONMENT, COLUMNS, LINES },
  });
  expect([status, stderr]).to.deep.equal([0, ""]);
  return stdout;
}

describe("a figure as text", () => {
  const log = `time,v,on\n${each(41, (row) => (row > 20 && row < 30 ? `${row},,` : `${row},${row === 10 ? "9.50" : 2},${row > 32}`))}`;

  it("shows a spike, a gap and a band over the axis", () => {
    expect(drawn(log, "", 34, 11)).to.equal(
      lines(
        "v  min 2 at 0, max 9.50 at 10",
        "9.5 ┤       ⡇",
        "    │      ⢸⡇",
        "    │      ⢸⢸",
        "  2 ┤⣀⣀⣀⣀⣀⣀⡇⢸⣀⣀⣀⣀⣀⣀⡀      ⣀⣀⣀⣀⣀⣀⣀",
        "on  min false at 0, max true at 33",
        "    │▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁      ▁▁▒████",
        "    └┬─────────────┬────────────┬",
        "     0            20           40",
        "                             time",
      ),
    );
  });

  it("tells overlaid lines apart by marks where there are no colours", () => {
    const text = drawn(lines("time,a,b", "0,2,3", "9,2,3"), "--overlay a,b", 20).split("\n");
    expect(text.slice(0, 6)).to.deep.equal([
      "* a  always 2",
      "o b  always 3",
      `3 ┤${"o".repeat(16)}`,
      "  │",
      "  │",
      `2 ┤${"*".repeat(16)}`,
    ]);
  });

  it("fits any width, and repeats the axis on each screen", () => {
    const wide = `time,a,b,c\n${each(50, (row) => `${1.7e9 + row * 999},${row},${-row * 1e9},${row / 7}`)}`;
    for (const columns of [40, 61, 200]) {
      const text = drawn(wide, "", columns, 10).split("\n");
      expect(Math.max(...text.map(({ length }) => length))).to.be.within(columns - 1, columns);
      expect(text.filter((line) => line.includes("└"))).to.have.length(3);
    }
  });

  it("has colours on a terminal, but none in a file", async () => {
    const { path, read } = folderWith({ log });
    const plans = planChain([{ command: PLOT, files: [path("log")], raw: { output: [path("plot.txt")] } }]);
    const screen = { columns: 60, rows: 20, paint: (style, text) => `<${style}>${text}` };
    await new Run(plans, { reporter: { report: expect.fail }, screen: () => screen }).execute();
    expect(read("plot.txt")).to.match(/^v {2}min/);
    expect(textOf(plotted({ log }, "plot log").figure, screen)).to.match(/^<bold>v {2}min[^]*<cyan>[⡇⢸]/);
  });

  it("lets no name steer the terminal", () => {
    const text = drawn(lines('{"time":1,"\\u001b[2J":2}'), "", 40);
    expect(text).to.include("\\u001b[2J").and.not.include("\x1b");
  });
});
