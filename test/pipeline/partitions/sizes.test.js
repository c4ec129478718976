import { expect } from "chai";
import { Sizes } from "../../../dist/pipeline/partitions/sizes.js";

const MB = 1 << 20;
const filesOf = (...megabytes) => megabytes.map((size) => ({ size: size * MB }));
const at = (file, megabytes) => ({ file, offset: megabytes * MB });

function grown(files, outputShare) {
  const sizes = new Sizes(files, 2);
  for (let count = 0; count < 10; count++) sizes.noteTaken(4 * MB, 4 * MB * outputShare);
  return sizes;
}

describe("the sizes of partitions", () => {
  it("begin small, and then are the usual", () => {
    const sizes = new Sizes([filesOf(1000)], 2);
    expect([sizes.at([at(0, 0)]), sizes.at([at(0, 1)])]).to.eql([MB / 2, 4 * MB]);
  });

  for (const [outputShare, megabytes] of [
    [0, 16],
    [0.5, 12],
    [3, 4],
  ]) {
    it(`grow to ${megabytes} MB where the output is ${outputShare} times the input`, () => {
      expect(grown([filesOf(1000)], outputShare).at([at(0, 100)]) / MB).to.be.closeTo(megabytes, 0.01);
    });
  }

  it("are the usual again after one has failed", () => {
    const sizes = grown([filesOf(1000)], 0);
    sizes.noteMiss();
    expect(sizes.at([at(0, 100)])).to.equal(4 * MB);
  });

  it("shrink towards the end of a file, and most at the end of the last", () => {
    const sizes = grown([filesOf(100, 100)], 0);
    expect([at(0, 60), at(0, 94), at(1, 94)].map((from) => sizes.at([from]) / MB)).to.eql([10, 4, 2]);
  });

  it("leave little for a file's last, which only the main thread can read", () => {
    const sizes = grown([filesOf(100, 100)], 0);
    const ends = [at(0, 95.5), at(1, 97.5), at(1, 99)].map((from) => (from.offset + sizes.at([from])) / MB);
    expect(ends).to.eql(Array(3).fill(100 - 1 / 16));
    expect(sizes.at([at(1, 99.5)])).to.be.above(MB / 2);
  });

  it("count the bytes of all inputs, as far as the ends of their files", () => {
    const sizes = new Sizes([filesOf(10, 50), filesOf(20), filesOf(5)], 2);
    expect(sizes.between([at(0, 9), at(0, 4), at(1, 0)], [at(1, 0), at(0, 6), at(1, 0)])).to.equal(3 * MB);
  });
});
