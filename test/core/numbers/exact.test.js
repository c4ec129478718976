import { expect } from "chai";
import fc from "fast-check";
import { numberOfExact, roundDecimal, roundDigits, spellExact } from "../../../dist/core/numbers/exact.js";
import { holds } from "../../support/decode.js";

describe("the double of an exact decimal", () => {
  const anyUnits = fc.oneof(...[1n, 17n, 40n, 330n].map((digits) => fc.bigInt(-(10n ** digits), 10n ** digits)));

  it("is that of its text", () => {
    holds(3000, anyUnits, fc.oneof(fc.nat(70), fc.nat(400)), (units, places) => {
      expect(numberOfExact({ units, places })).to.equal(Number(spellExact({ units, places })));
    });
  });

  it("is so for the decimals that are nearest to midway between two small doubles", () => {
    holds(
      2000,
      fc.bigInt(2n ** 52n, 2n ** 53n),
      fc.bigInt(1n, 200n),
      fc.nat(60),
      fc.bigInt(0n, 1n),
      (whole, bits, places, up) => {
        const exact = { units: (((whole * 2n + 1n) * 10n ** BigInt(places)) >> bits) + up, places };
        expect(numberOfExact(exact)).to.equal(Number(spellExact(exact)));
      },
    );
  });

  it("is so midway between two doubles, and a hair to either side", () => {
    holds(
      1000,
      fc.bigInt(2n ** 52n, 2n ** 53n),
      fc.bigInt(-1n, 1n),
      fc.integer({ min: 1, max: 60 }),
      (whole, hair, places) => {
        const exact = { units: (whole * 10n + 5n) * 10n ** BigInt(places - 1) + hair, places };
        expect(numberOfExact(exact)).to.equal(Number(spellExact(exact)));
      },
    );
  });
});

describe("rounding", () => {
  const anyDigits = fc.oneof(...[2n, 9n, 13n, 14n, 15n, 16n].map((digits) => fc.bigInt(1n, 10n ** digits)));
  const anyEnd = fc.constantFrom("", "5", "5", "49", "51", "4999999", "5000001");

  it("is the same on doubles as on digits, at and beside halves", () => {
    holds(
      20_000,
      anyDigits,
      anyEnd,
      fc.integer({ min: -2, max: 17 }),
      fc.constantFrom("", "-"),
      (digits, end, places, sign) => {
        const number = Number(`${sign}${digits}.${end}e${-places}`);
        expect(roundDecimal(number, places)).to.equal(roundDigits(number, places));
      },
    );
  });
});
