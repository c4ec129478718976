import { expect } from "chai";
import { inflateLz4Frames } from "../../dist/io/lz4.js";

const ROWS = Array.from({ length: 60 }, (_, row) => `${row % 7},level,${"z".repeat(row % 50)}\n`);
const TEXT = `${ROWS.join("")}a line that is long, and like no other one before it`;
/** That text as the reference library packs it, with its size and both kinds of checksum. */
const FRAME = Buffer.from(
  "BCJNGHxARgcAAAAAAAAsrwEAAKMwLGxldmVsLAoxCQA0egoyCgA1egozCwA2ego0DAA3ego1DQA4ego2DgAkegpUABJ6AQAGWwACEAAIYgADAgAIaQADAgAJcAADAgAKdwADAgALfgADAgAMhQADAgANjAADAgAH9QAKAgAPmgAAAwIAD6EAAQMCAA+oAAIDAgAPrwADAwIAD7YABAMCAA+9AAUDAgAPxAAGAwIAD8sABwMCAA/SAAgDAgAP2QAJAwIAD+AACgMCAA/nAAsDAgAP7gAMAwIAD/UADQMCAA/8AA4DAgAPAwEPAwIADwoBEAMCAA8RAREDAgAPGAESAwIADx8BEwMCAA8mARQDAgAPLQEVAwIADzQBFgMCAA87ARcDAgAPQgEYAwIAD0kBGQMCAA9QARoDAgAPVwEbAwIAD14BHAMCAA9lAR0DAgAPbAEeAwIAD3MBHwMCAA96ASADAgAFgQEGVgEHKwEIAAEJ1QAKqgALfwAFVAAEZAAG3AYCAgAHYgADAgDwJgphIGxpbmUgdGhhdCBpcyBsb25nLCBhbmQgbGlrZSBubyBvdGhlciBvbmUgYmVmb3JlIGl0d7HfdAAAAADOssK2",
  "base64",
);

describe("lz4", () => {
  it("inflates frames, one after another", () => {
    expect(String(inflateLz4Frames(Buffer.concat([FRAME, FRAME]), 10_000))).to.equal(TEXT + TEXT);
  });

  it("keeps to its room", () => {
    expect(() => inflateLz4Frames(FRAME, TEXT.length - 1)).to.throw("out of its bounds");
  });

  it("notices any changed byte, and any cut", () => {
    for (let at = 1; at < FRAME.length; at++) {
      const changed = FRAME.map((byte, index) => (index === at ? byte ^ 1 : byte));
      expect(() => inflateLz4Frames(changed, TEXT.length), `byte ${at}`).to.throw("lz4");
      expect(() => inflateLz4Frames(FRAME.subarray(0, at), TEXT.length)).to.throw(/ends too soon|no lz4 frame/);
    }
  });
});
