// Intervals against a model that looks at all of them for every row.
import { appendFileSync } from "node:fs";
import { expect } from "chai";
import { folderWith, lines, TINY_ENVIRONMENT } from "../../support/command.js";
import { diceFrom } from "../../support/logs.js";

const CASES = 10 * Number(process.env.STREAMOP_EFFORT ?? 1);
const TINY = { env: TINY_ENVIRONMENT };

function caseOf(dice) {
  let [time, start] = [dice.below(10), 0];
  const key = () => dice.pick("p", "q");
  const rows = Array.from({ length: 60 }, (_, id) => ({ time: (time += dice.below(4)), key: key(), id }));
  const intervals = Array.from({ length: 30 }, (_, id) => {
    start += dice.below(8);
    return { start, end: dice.chance(0.05) ? Infinity : start + dice.below(dice.pick(3, 8, 30)), key: key(), id };
  });
  const since = dice.pick(0, 0, 20);
  return { rows, intervals, isKeyed: dice.chance(0.4), shift: dice.pick(0, 0, 3), since, until: dice.pick(70, 999) };
}

function holding({ intervals, isKeyed, shift }, { time, key }, before = 0, after = 0) {
  const holds = (one) => one.start + shift - before <= time && time < one.end + shift + after;
  return intervals.filter((one) => holds(one) && (!isKeyed || one.key === key));
}

/** Gives the rows that are written, after the files have grown over some runs. */
function runInCuts(dice, { intervals, isKeyed, rows, shift, since, until }, command) {
  const files = {
    "a.csv": lines("time,key,id", ...rows.map(({ time, key, id }) => `${time},${key},${id}`)),
    "b.csv": lines(
      "start,end,key,label",
      ...intervals.map(({ start, end, key, id }) => `${start},${end < Infinity ? end : ""},${key},L${id}`),
    ),
  };
  const folder = folderWith({ "a.csv": "", "b.csv": "" });
  const options = `--shift b=${shift} --since ${since} --until ${until}${isKeyed ? " --by key" : ""}`;
  const args = `${command} ${options} --state state -o out.csv --stats-file stats.json`;
  for (let left = dice.below(3); left >= 0; left--) {
    for (const [name, text] of Object.entries(files)) {
      const cut = left > 0 ? dice.below(text.length) : text.length;
      appendFileSync(folder.path(name), text.slice(0, cut));
      files[name] = text.slice(cut);
    }
    const { status, stderr } = folder.run(left > 0 ? args : `${args} --finish`, TINY);
    expect(status, `${args}\n${stderr}`).to.equal(0);
  }
  const ports = Object.values(JSON.parse(folder.read("stats.json")).ports);
  const counted = ports.map(({ used, dropped }) => Object.values(dropped).reduce((sum, some) => sum + some, used));
  expect(counted).to.deep.equal([rows.length, intervals.length]);
  const written = folder.read("out.csv").trimEnd().split("\n").slice(1);
  return { written: written.map((line) => line.split(",")), used: ports.map(({ used }) => used) };
}

const inRange = ({ rows, since, until }) => rows.filter(({ time }) => time >= since && time < until);

describe("intervals, under tiny thresholds and cut into runs", () => {
  for (let seed = 0; seed < CASES; seed++) {
    it(`join agrees with the model, seed ${seed}`, () => {
      const dice = diceFrom(seed);
      const given = caseOf(dice);
      const how = dice.pick("inner", "left", ...(given.isKeyed ? [] : ["every"]));
      const isGrid = how === "every";
      const command = `join a.csv b.csv --match b=during ${isGrid ? "--every 3 --how outer" : `--how ${how}`}`;
      const { used, written } = runInCuts(dice, given, command);
      const times = [...given.rows.map(({ time }) => time), ...given.intervals.map(({ start }) => start + given.shift)];
      const grid = Array.from({ length: Math.max(...times) + 1 }, (_, time) => ({ time })).filter(
        ({ time }) => time % 3 === 0 && time >= Math.min(...times),
      );
      const expected = inRange(isGrid ? { ...given, rows: grid } : given)
        .map((row) => [row.time, holding(given, row).at(-1)])
        .filter(([, interval]) => interval || how !== "inner");
      expect(written.map((cells) => [Number(cells[0]), cells.at(-1)])).to.deep.equal(
        expected.map(([time, interval]) => [time, interval ? `L${interval.id}` : ""]),
      );
      expect(used[1]).to.equal(new Set(expected.flatMap(([, interval]) => interval ?? [])).size);
    });

    it(`demux agrees with the model, seed ${seed}`, () => {
      const dice = diceFrom(1000 + seed);
      const given = caseOf(dice);
      const [before, after] = [dice.pick(0, 5), dice.pick(0, 2)];
      const command = `demux a.csv --during b.csv --label label --before ${before} --after ${after}`;
      const { used, written } = runInCuts(dice, given, command);
      const expected = inRange(given).flatMap((row) =>
        holding(given, row, before, after).map(({ id }) => [`${String(id + 1).padStart(4, "0")}-L${id}`, row.id]),
      );
      expect(written.map((cells) => [cells[0], Number(cells[3])])).to.deep.equal(expected);
      expect(used).to.deep.equal([1, 0].map((at) => new Set(expected.map((pair) => pair[at])).size));
    });
  }
});
