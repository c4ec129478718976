// Makes docs/plot.png: the page of a made-up flight, in the Chromium that is given as the argument.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";

let seed = 1;
const noise = () => (seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5;
const ramp = (time, from, to) => (1 - Math.cos(Math.PI * Math.max(0, Math.min(1, (time - from) / (to - from))))) / 2;

function rowAt(step) {
  const time = step / 5;
  const height = 32 * ramp(time, 20, 60) + 14 * ramp(time, 130, 150) - 46 * ramp(time, 230, 280);
  const isArmed = time > 12 && time < 286;
  const gps = time > 166 && time < 184 ? "" : (height + 2 * Math.sin(time / 17) + noise()).toFixed(1);
  const shake = step === 1402 ? 7.42 : isArmed ? 1 + Math.sin(time / 9) / 6 + noise() / 2 : 0.1 + noise() / 20;
  return [1714557600 + time, (height + noise() / 2).toFixed(2), gps, shake.toFixed(2), isArmed].join();
}

const cwd = mkdtempSync(join(tmpdir(), "streamop-"));
const rows = Array.from({ length: 1500 }, (_, step) => rowAt(step));
writeFileSync(join(cwd, "flight.csv"), `time,baro,gps,vibration,armed\n${rows.join("\n")}\n`);
const command = "plot flight.csv --overlay baro,gps -o flight.html";
execFileSync(process.execPath, [resolve("bin/streamop.cjs"), ...command.split(" ")], { cwd });

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
await page.setContent(readFileSync(join(cwd, "flight.html"), "utf8"));
await page
  .locator(".u-over")
  .first()
  .hover({ position: { x: 300, y: 10 } });
await page.screenshot({ path: "docs/plot.png" });
await browser.close();
rmSync(cwd, { recursive: true });
