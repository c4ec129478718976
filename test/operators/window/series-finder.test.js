import { expect } from "chai";
import { Arena } from "../../../dist/core/rows/arena.js";
import { SeriesFinder } from "../../../dist/operators/window/series-finder.js";

describe("SeriesFinder", () => {
  it("gives a key the same series however often keys are numbered anew", () => {
    const arena = new Arena();
    const series = [];
    const windows = {
      version: 0,
      series,
      addSeries: (text) => (series[series.length] = { number: series.length, text }),
    };
    const scope = { keysVersion: 0, keyNumberAt: (index) => index };
    const seriesKeys = { fields: 1, keyAt: () => [] };
    const finder = new SeriesFinder({ arena, scope, windows, keys: { count: 3 }, seriesKeys });
    const numbersOf = (texts) => {
      scope.keyAt = (index) => texts[index];
      finder.prepare();
      scope.keysVersion++;
      return texts.map((_, index) => finder.seriesAt(index).number).join();
    };
    expect([["a"], ["b", "a"], ["c", "a", "b"]].map(numbersOf)).to.eql(["0", "1,0", "2,0,1"]);
    arena.release();
  });
});
