import { expect } from "chai";
import { appendFileSync, chmodSync } from "node:fs";
import { folderWith, lines } from "../support/command.js";
import { textOf, until, watch } from "../support/live.js";

const STYLES = [
  ["create"],
  ["copytruncate"],
  ["create", "compress"],
  ["copytruncate", "compress"],
  ["create", "compress", "delaycompress"],
  ["create", "dateext", "dateformat -%s", "compress"],
];
const DAYS = [3, 900, 0, 1, 2000];

/** A program that logs without a header, and the rotation of its file. */
function logging(style) {
  const folder = folderWith({ app: "" });
  folder.write("rotate.conf", lines(`${folder.path("app")} {`, "rotate 9", ...style, "}"));
  chmodSync(folder.path("rotate.conf"), 0o644);
  const state = { folder, text: "", time: 0 };
  state.log = (count) => {
    const text = lines(...Array.from({ length: count }, () => `{"time":${++state.time},"v":"x"}`));
    appendFileSync(folder.path("app"), text);
    state.text += text;
  };
  // Two rotations in one second would have one date.
  const pause = style.includes("dateext") ? "sleep 1; " : "";
  state.rotate = () =>
    expect(folder.shell(`${pause}logrotate -f -s status rotate.conf`)).to.include({ status: 0, stderr: "" });
  return state;
}

for (const style of STYLES) {
  describe(`logrotate with ${style.join(", ")}`, () => {
    it("costs nightly runs no row, and repeats none, even after a night was missed", () => {
      const app = logging(style);
      DAYS.forEach((count, day) => {
        app.log(count);
        app.rotate();
        app.log(count % 7);
        if (day !== 2)
          expect(app.folder.run("select app* --state s -o out.ndjson")).to.include({ status: 0, stderr: "" });
      });
      expect(app.folder.read("out.ndjson")).to.equal(app.text);
    });

    for (const input of ["app", "app*"]) {
      it(`costs --follow of ${input} no row, and repeats none`, async () => {
        const app = logging(style);
        const run = watch(app.folder.start(`select ${input} --follow -o out.ndjson`));
        for (const count of DAYS) {
          app.log(1);
          await until(
            () => textOf(app.folder, "out.ndjson").length >= app.text.length,
            () => run.seen.stderr,
          );
          app.log(count);
          app.rotate();
        }
        app.log(1);
        await until(
          () => textOf(app.folder, "out.ndjson").length >= app.text.length,
          () => run.seen.stderr,
        );
        expect((await run.stop()).stderr).to.equal("");
        expect(app.folder.read("out.ndjson")).to.equal(app.text);
      });
    }
  });
}
