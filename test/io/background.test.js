import fs, { closeSync, openSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { expect } from "chai";
import { Background } from "../../dist/io/background.js";
import { folderWith } from "../support/command.js";

describe("reading and writing in the background", () => {
  let folder;
  let descriptor;

  beforeEach(() => {
    folder = folderWith({ file: "" });
    descriptor = openSync(folder.path("file"), "a+");
  });

  afterEach(() => closeSync(descriptor));

  it("keeps to the writers that are left while the cores have other work, and then reads at once", async () => {
    const background = new Background(4);
    background.yieldCores(1);
    const texts = ["a".repeat(1 << 22), "b", "c"];
    await Promise.all(texts.map((text) => background.write(descriptor, Buffer.from(text))));
    expect(folder.read("file").slice(-3)).to.equal("abc");
    expect(background.read(descriptor, Buffer.alloc(2), 0)).to.equal(2);
  });

  it("reads at once only what is expected to be short", async () => {
    const background = new Background(1);
    await background.write(descriptor, Buffer.from("abc"));
    expect(background.read(descriptor, Buffer.alloc(9), 0, 3)).to.equal(3);
    const long = background.read(descriptor, Buffer.alloc(9), 1, 1 << 20);
    expect(long).to.be.a("promise");
    expect(await long).to.equal(2);
  });

  it("ends a write that has begun when no writer is left, and does the next at once", async () => {
    const background = new Background(1);
    const writes = ["a", "b"].map((text) => background.write(descriptor, Buffer.from(text)));
    background.yieldCores(0);
    await Promise.all(writes);
    expect(background.write(descriptor, Buffer.from("c"))).to.equal(undefined);
    expect(folder.read("file")).to.equal("abc");
  });

  it("ends a short write when no writer is left", async () => {
    const { write } = fs;
    fs.write = (file, bytes, start, _length, position, done) => write(file, bytes, start, 1, position, done);
    syncBuiltinESMExports();
    try {
      const background = new Background(1);
      const writing = background.write(descriptor, Buffer.from("abc"));
      background.yieldCores(0);
      await writing;
    } finally {
      fs.write = write;
      syncBuiltinESMExports();
    }
    expect(folder.read("file")).to.equal("abc");
  });
});
