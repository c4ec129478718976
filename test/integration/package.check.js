import { expect } from "chai";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { folderWith, lines, ROOT } from "../support/command.js";

const CONSUMER = {
  "package.json": JSON.stringify({ name: "consumer", private: true, type: "module" }),
  "tsconfig.json": JSON.stringify({
    compilerOptions: {
      module: "nodenext",
      strict: true,
      types: ["node"],
      typeRoots: [join(ROOT, "node_modules/@types")],
    },
    files: ["consumer.ts", "runs.ts"],
  }),
  "consumer.ts": lines(
    'import { Join, PortType } from "streamop";',
    'const join = new Join("join", [PortType.NUMBER, PortType.BOOLEAN]);',
    "join.receiveData({ time: 1, value: 42 }, 0);",
    "join.receiveData({ time: 1, value: true }, 1);",
    "console.log(JSON.stringify(join.execute()));",
    "// @ts-expect-error A message has a time.",
    "export const misuse = () => join.receiveData({ value: 1 }, 0);",
  ),
  "runs.ts": lines(
    'import { pipeline, readMessages, run, type StepOptions } from "streamop";',
    'import { Demultiplexer } from "streamop/operators";',
    'const options: StepOptions<"join"> = { match: { i2: "backward" }, tolerance: 5, fields: ["value"], sort: true };',
    'const chain = pipeline().join(["a=log.csv", "b=log.csv"], options).demux({ route: ["all=true"] });',
    "for await (const record of chain.records()) console.log(record.time);",
    'const demux = new Demultiplexer("demux", 1);',
    'for await (const message of readMessages("log.csv", { timeUnit: "s" })) demux.receiveData(message);',
    'const stats = await run(["merge", "log.csv", "-o", "out.csv"]);',
    'console.log("ports" in stats && stats.ports.i1.used, demux.stats().ports.i1.read);',
    "export function misuse() {",
    ...[
      'pipeline().jion(["a.csv"]);',
      'pipeline().join({ match: "backwards" });',
      'pipeline().join({ match: { b: "backwards" } });',
      'pipeline().merge(["a.csv"], { match: "backward" });',
      'pipeline().demux({ hold: "yes" });',
      'readMessages("a.csv", { sort: true });',
    ].map((line) => `// @ts-expect-error\n${line}`),
    "}",
  ),
  "log.csv": lines("time,value,c1,c2", "1,1.50,true,false", "2,2.50,false,true"),
};

function succeed(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8" });
  expect(status, stdout + stderr).to.equal(0);
  return stdout;
}

function worksWhenInstalledFrom(source) {
  const folder = folderWith(CONSUMER);
  const run = (...command) => succeed(folder.path(), ...command);
  before(() => run("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", source()));

  it("runs demux", () => {
    const stdout = run(folder.path("node_modules/.bin/streamop"), "demux", "log.csv");
    expect(stdout).to.equal(lines("port,time,value", "o1,1,1.50", "o2,2,2.50"));
  });

  it("finds the dependency that knows zones", () => {
    folder.write("dated.csv", lines("time,x", "2024-07-01 12:00:00,a"));
    const args = "demux dated.csv --route true --zone Europe/Berlin --output-time iso".split(" ");
    expect(run(folder.path("node_modules/.bin/streamop"), ...args)).to.include("2024-07-01T10:00:00Z");
  });

  it("has a library that type-checks and runs", () => {
    run(process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"));
    const outputs = JSON.parse(run(process.execPath, "consumer.js"));
    expect(outputs).to.deep.equal([[{ time: 1, value: 42 }], [{ time: 1, value: true }]]);
    expect(run(process.execPath, "runs.js")).to.equal(lines(1, 2, "2 2"));
  });

  it("has its man page and its manual", () => {
    expect(existsSync(folder.path("node_modules/streamop/docs/reference.md"))).to.equal(true);
    expect(existsSync(folder.path("node_modules/streamop/dist/streamop.1"))).to.equal(true);
  });
}

describe("the packed tarball", () => {
  const folder = folderWith();
  let packed;
  before(() => {
    [packed] = Object.values(
      JSON.parse(succeed(ROOT, "npm", "pack", "--json", "--silent", "--pack-destination", folder.path())),
    );
  });

  it("holds only what users need", () => {
    const needed =
      /^(package\.json|README\.md|LICENSE|examples\/.+|docs\/.+\.(md|png)|bin\/[^/]+|dist\/.+\.(c?js|d\.ts|wasm|html|1|cache))$/;
    expect(packed.files.map(({ path }) => path).filter((path) => !needed.test(path))).to.deep.equal([]);
  });

  worksWhenInstalledFrom(() => folder.path(packed.filename));
});

describe("an install from git", () => {
  const url = `git+${pathToFileURL(ROOT)}`;
  const prefix = folderWith().path();

  worksWhenInstalledFrom(() => url);

  it("can be global", () => {
    succeed(prefix, "npm", "install", "-g", "--install-links", "--prefer-offline", "--prefix", prefix, url);
    expect(succeed(prefix, join(prefix, "bin/streamop"), "--version")).to.match(/^\d+\.\d+/);
  });
});
