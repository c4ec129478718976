import { expect } from "chai";
import { secondsToYear } from "../../dist/core/time/yearless.js";

describe("a date with no year", () => {
  it("moves to the day that the calendar has in any year", () => {
    const firstOfMarch = (year) => Date.UTC(year, 2, 1) / 1000;
    const asRead = firstOfMarch(1972);
    for (let year = 1500; year <= 2500; year++)
      expect(asRead + secondsToYear(asRead, year), year).to.equal(firstOfMarch(year));
  });
});
