import { expect } from "chai";
import { appendFileSync, truncateSync, writeFileSync } from "node:fs";
import { Background } from "../../dist/io/background.js";
import { chunksOf } from "../../dist/io/chunks.js";
import { inputLocation } from "../../dist/io/location.js";
import { folderWith } from "../support/command.js";

const TEXT = "0123456789".repeat(10);

/** Reads a file in chunks of ten bytes, and changes it when `at` of them have been given. */
async function readWhile(at, change) {
  const path = folderWith({ log: TEXT }).path("log");
  const place = inputLocation(path);
  let text = "";
  try {
    if (at === 0) change(path);
    for await (const { bytes } of chunksOf([place], { chunkBytes: 10, background: new Background(0) })) {
      if (bytes && (text += bytes).length === at) change(path);
    }
    return { text };
  } catch ({ message }) {
    return { text, error: message.replace(path, "log") };
  }
}

describe("a file that changes while it is read", () => {
  it("may grow", async () => {
    expect(await readWhile(30, (path) => appendFileSync(path, "more"))).to.deep.equal({ text: `${TEXT}more` });
  });

  it("may not shrink, whether before the position or after it", async () => {
    for (const at of [0, 30, 100]) {
      for (const size of [0, 15, 95]) {
        const outcome = await readWhile(at, (path) => truncateSync(path, size));
        expect(outcome).to.deep.equal({ text: TEXT.slice(0, at), error: "log shrank while it was read" });
      }
    }
  });

  it("may not be emptied and outgrow its old size", async () => {
    const outcome = await readWhile(30, (path) => writeFileSync(path, "x".repeat(200)));
    expect(outcome).to.deep.equal({ text: TEXT.slice(0, 30), error: "log was rewritten while it was read" });
  });

  it("ends the command after a whole row", () => {
    const folder = folderWith();
    const { status, stdout, stderr } = folder.shell(`
      { echo time,v; seq -f '%.0f,123456789012' 700000; } > in.csv
      streamop demux in.csv --route true -o o1=- | { read -r; : > in.csv; tail -n 1; }`);
    expect(stderr).to.include("in.csv shrank while it was read");
    expect(stdout).to.match(/^\d+,123456789012\n$/);
    expect(status).to.equal(1);
  });
});
