// The page of plot, in Chromium.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { expect } from "chai";
import { chromium } from "playwright-core";
import { each, folderWith, lines } from "../support/command.js";

const MARKUP = "</script><img src=x onerror=alert(1)><!--$&";
const BLUE = { light: [9, 105, 184], dark: [88, 176, 245] };

/** A second for each row, with a spike at 500 and no values from 700 to 799. */
function rowAt(row) {
  const values = row >= 700 && row < 800 ? "," : `${row === 500 ? "99.50" : 2},${row >= 250 && row <= 600}`;
  return `${new Date(Date.UTC(2024, 4, 1) + row * 1000).toISOString()},${values}`;
}

describe("the page of plot", () => {
  let browser, page, complaints;

  async function open(log, options = "", settings = {}) {
    const folder = folderWith({ log });
    expect(folder.run(`plot log -o plot.html ${options}`.trim())).to.include({ status: 0 });
    const url = String(pathToFileURL(folder.path("plot.html")));
    page = await browser.newPage({ viewport: { width: 1100, height: 800 }, offline: true, ...settings });
    complaints = [];
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("request", (request) => request.url() === url || complaints.push(request.url()));
    await page.goto(url);
  }
  const openLog = (settings) => open(`time,v,on\n${each(1001, rowAt)}`, "", settings);
  const frame = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const textsOf = (selector) => frame().then(() => page.locator(selector).allTextContents());

  async function pointAt(share, panel = 0) {
    const box = await page.locator(".u-over").nth(panel).boundingBox();
    await page.mouse.move(box.x + box.width * share, box.y + 5, { steps: 2 });
  }

  /** The share of a panel's height that has the first series' colour, around a share of its width. */
  async function inkAt(share, panel, theme = "light") {
    await frame();
    const measure = (over, [across, colour]) => {
      const { data } = over.parentNode
        .querySelector("canvas")
        .getContext("2d")
        .getImageData(over.offsetLeft + over.clientWidth * across - 2, over.offsetTop, 5, over.clientHeight);
      const rows = new Set();
      for (let at = 0; at < data.length; at += 4)
        if (colour.every((part, place) => Math.abs(data[at + place] - part) < 30) && data[at + 3] > 60)
          rows.add(Math.floor(at / 20));
      return rows.size / over.clientHeight;
    };
    return page.locator(".u-over").nth(panel).evaluate(measure, [share, BLUE[theme]]);
  }

  before(async () => {
    const executablePath = execFileSync("bash", ["-c", "command -v chromium || command -v google-chrome"], {
      encoding: "utf8",
    });
    browser = await chromium.launch({ executablePath: executablePath.trim() });
  });
  after(() => browser.close());
  afterEach(async () => {
    await page.close();
    expect(complaints).to.deep.equal([]);
  });

  it("draws a spike, a gap and a band, and states the extremes", async () => {
    await openLog();
    expect(await textsOf(".extremes")).to.deep.equal(["min 2, max 99.50", "min false, max true"]);
    expect(await inkAt(0.5, 0)).to.be.above(0.7);
    expect(await inkAt(0.3, 0)).to.be.within(0.001, 0.05);
    expect([await inkAt(0.75, 0), await inkAt(0.75, 1)]).to.deep.equal([0, 0]);
    expect(await inkAt(0.3, 1)).to.be.above(0.7);
    expect(await inkAt(0.1, 1)).to.be.within(0.001, 0.15);
  });

  it("shares one cursor, with each value as it was written and none in a gap", async () => {
    await openLog();
    await pointAt(0.5, 1);
    expect(await textsOf("#time, .value")).to.deep.equal(["time (UTC): 2024-05-01 00:08:20", "99.50", "true"]);
    const cursors = await page
      .locator(".u-cursor-x")
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().x));
    expect(cursors[0]).to.be.closeTo(cursors[1], 1);
    await pointAt(0.75);
    expect(await textsOf(".value")).to.deep.equal(["", ""]);
  });

  it("reads the state in force, marks a value of another time, and shows a lone point", async () => {
    const row = (time) =>
      `${time},${time < 800 || time === 900 ? 2 + (time % 2) : ""},${time % 200 ? "" : `${time === 200},5`}`;
    await open(`time,v,on,slow\n${each(1001, row)}`);
    await pointAt(0.39);
    expect((await textsOf(".value")).slice(1)).to.deep.equal(["true", "≈ 5"]);
    expect([(await inkAt(0.9, 0)) > 0, await inkAt(0.95, 0)]).to.deep.equal([true, 0]);
  });

  it("zooms all panels by a drag and by keys, and shows all again", async () => {
    await openLog();
    const whole = await textsOf("#time");
    await pointAt(0.4);
    await page.mouse.down();
    await pointAt(0.9);
    await page.mouse.up();
    expect(await inkAt(0.2, 0)).to.be.above(0.7);
    expect([await inkAt(0.7, 0), await inkAt(0.7, 1)]).to.deep.equal([0, 0]);
    await page.click("#reset");
    expect(await textsOf("#time")).to.deep.equal(whole);
    for (const key of ["+", "ArrowRight", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    expect(await textsOf("#time")).to.deep.equal(["time (UTC): 2024-05-01 00:08:20 to 2024-05-01 00:16:40"]);
    for (let press = 0; press < 60; press++) await page.keyboard.press("+");
    await page.locator(".u-over").first().dblclick();
    await page.mouse.move(0, 0);
    expect(await textsOf("#time")).to.deep.equal(whole);
  });

  it("follows the system's theme until its button is pressed", async () => {
    await openLog({ colorScheme: "dark" });
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect([await paper(), (await inkAt(0.3, 1, "dark")) > 0.7]).to.deep.equal(["rgb(21, 24, 29)", true]);
    await page.click("#theme");
    expect([await paper(), (await inkAt(0.3, 1)) > 0.7]).to.deep.equal(["rgb(255, 255, 255)", true]);
  });

  it("fits a window that becomes narrow", async () => {
    await openLog();
    await page.setViewportSize({ width: 340, height: 600 });
    expect(await inkAt(0.5, 0)).to.be.above(0.7);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).to.be.at.most(340);
    expect((await page.locator("canvas").first().boundingBox()).width).to.be.below(340);
  });

  it("keeps names and values as text", async () => {
    await open(lines(JSON.stringify({ time: 1, [MARKUP]: 2, mode: MARKUP })), "--overlay mode");
    expect(await textsOf(".name")).to.deep.equal([`mode = ${MARKUP}`, MARKUP]);
    expect(await page.locator("img").count()).to.equal(0);
  });

  it("draws the largest and finest values, and panels that are scrolled to", async () => {
    const names = Array.from({ length: 60 }, (_, place) => `f${place}`);
    const row = (time, ...values) => [time, ...values, ...names.map(() => time)].join();
    await open(lines(`time,huge,fine,${names}`, row(2, -1.7e308, 1e-300), row(4, 1.7e308, 2e-300)));
    expect(Math.min(await inkAt(0.5, 0), await inkAt(0.5, 1))).to.be.above(0);
    await page.locator("footer").scrollIntoViewIfNeeded();
    await page.locator("section:last-child canvas").waitFor();
  });
});
