import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { expect } from "chai";
import { rollup } from "rollup";
import * as whole from "streamop";
import * as operators from "streamop/operators";
import { ROOT } from "../support/command.js";

const bundleOf = (entry) => rollup({ input: join(ROOT, "dist", entry), external: (id) => !/^[./]/.test(id) });

describe("streamop/operators", () => {
  it("imports nothing from outside, and runs with only what the language has", async () => {
    const { output } = await (await bundleOf("message-api.js")).generate({ format: "iife", name: "streamop" });
    expect(output[0]).to.deep.include({ imports: [], dynamicImports: [] });
    expect(output[0].code).not.to.match(/\b(Buffer|process|require)[.(]/);
    const program = `
      const make = () => streamop.makeNumberJoin("join", 2, { match: "linear" });
      const before = make();
      for (const [port, time, value] of [["i2", 0, 0], ["i2", 4, 8], ["i1", 1, 5]]) before.receive({ port, time, value });
      JSON.stringify(make().restore(before.serialize()).finish()[1]);`;
    expect(runInNewContext(output[0].code + program)).to.equal('[{"time":1,"value":2}]');
  });

  it("has the same classes as the main entry", () => {
    expect(whole).to.include({ ...operators });
  });
});

describe("the main entry", () => {
  it("loads the engine only when it is used", async () => {
    const { cache } = await bundleOf("index.js");
    const byId = new Map(cache.modules.map((module) => [module.id, module]));
    const loaded = new Set([join(ROOT, "dist/index.js")]);
    for (const id of loaded) for (const next of byId.get(id)?.dependencies ?? []) loaded.add(next);
    expect([...loaded].filter((id) => !byId.has(id))).to.eql(["node:stream"]);
    expect([...loaded].filter((id) => /dist\/(pipeline|formats|core\/rows)\//.test(id))).to.eql([]);
  });
});
