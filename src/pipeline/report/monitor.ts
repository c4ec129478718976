// What a live run tells while it goes on: its accounts, and that it is still dropping rows.
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { THRESHOLDS } from "../../core/thresholds.js";
import { fileError } from "../../io/failure.js";
import { isReplaceable, type Location, realPathOf } from "../../io/location.js";
import { copyRights } from "../../io/targets.js";
import { NO_STATS } from "../ending.js";
import type { Engine } from "../engine.js";
import { runStatsOf } from "../host.js";
import type { Step } from "../step.js";
import { lossesOf } from "./review.js";
import type { Stats } from "./stats.js";

export class Monitor {
  private readonly timers: NodeJS.Timeout[];
  /** For each step, its accounts when drops were last looked at. */
  private readonly told: (Stats | undefined)[] = [];
  private hasFailed = false;

  /** A place that is no file cannot be replaced, and gets the accounts only at the end. */
  constructor(
    private readonly steps: readonly Step[],
    file: Location | undefined,
  ) {
    const isFile = file && isReplaceable(file);
    this.timers = [
      setInterval(this.warnOfDrops, THRESHOLDS.dropWarningMilliseconds).unref(),
      ...(isFile
        ? [
            setInterval(() => {
              this.writeStats(file);
            }, THRESHOLDS.statsMilliseconds).unref(),
          ]
        : []),
    ];
  }

  readonly stop = (): void => {
    this.timers.forEach(clearInterval);
  };

  private readonly warnOfDrops = (): void => {
    this.steps.forEach(({ before, context, engine }, step) => {
      if (!engine) return;
      const now = engine.stats();
      const losses = lossesOf(context.plan, engine, now, this.told[step] ?? before);
      if (losses.length > 0) context.diagnostics.warn("rows dropped in the last minute:", ...losses);
      this.told[step] = now;
    });
  };

  /** A full disk must not end the run for the sake of its accounts. */
  private writeStats({ label, path }: Location): void {
    const text = `${JSON.stringify(runStatsOf(this.steps.map(({ engine }) => (engine ? liveStatsOf(engine) : NO_STATS))))}\n`;
    try {
      replace(realPathOf(path), text);
    } catch (error) {
      const { fix, message } = fileError(`write ${label}`, error);
      if (!this.hasFailed) this.steps[0].context.diagnostics.warn(message, fix);
      this.hasFailed = true;
    }
  }
}

function liveStatsOf(engine: Engine): Stats {
  const stats = engine.stats();
  engine.operator.progress().forEach(({ isAwaited, newest }, port) => {
    const more = {
      newest: newest.finite ? engine.clock.spell(newest.ticks) : null,
      ...(isAwaited && { awaited: true }),
    };
    Object.assign(stats.ports[engine.mapping.ports[port].id], more);
  });
  return stats;
}

function replace(path: string, text: string): void {
  const temporary = join(dirname(path), `.streamop-${basename(path)}.next`);
  rmSync(temporary, { force: true });
  writeFileSync(temporary, text, { flag: "wx" });
  if (existsSync(path)) copyRights(path, temporary);
  renameSync(temporary, path);
}
