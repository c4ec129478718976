// Holds `--interpolate` against the fields that the interpolated ports turn out to have.
import { UsageError } from "../../../core/errors.js";
import { leavesOf, without } from "../../../core/rows/fields.js";
import type { Problem } from "../../../core/problem.js";
import { count, didYouMean, list, quoted, shellWord } from "../../../core/words.js";
import { valueFieldsOf } from "../../../inputs/ports/projection.js";
import type { OperatorContext } from "../../definition.js";
import type { JoinValues } from "../options.js";
import { quaternionsAmong } from "./quaternions.js";
import { namesIn, type Paths, pathsNamed, pathsOf } from "./requests.js";

const CHECKED = "checked";
/** Of a port. Where keys are ids, there may be a new one in every row. */
const MOST_QUATERNION_WARNINGS = 10;

export class FieldCheck {
  /** By port: those of its template, until it has interpolated a row. */
  private readonly known: Map<number, Paths>;
  /** What the check of names has been shown, and whether it is done. */
  private readonly progress: Set<string>;

  /** Refuses what the headers rule out. A later JSON record may bring any field, so that can only earn a warning. */
  constructor(
    private readonly context: OperatorContext<JoinValues>,
    ports: readonly number[],
  ) {
    this.progress = context.findings.about("names for --interpolate");
    if (context.plan.options.interpolate.length === 0) this.progress.add(CHECKED);
    this.known = new Map(ports.map((port) => [port, templatePathsOf(context, port)]));
    if (context.plan.options.interpolate.length > 0 && ports.length === 0)
      throw new UsageError("--interpolate cannot apply, as no input has its numbers interpolated", "Leave it out.");
    const certain = ports.filter((port) => context.ports[port].isCertain);
    const unknown = certain.length === ports.length ? this.unknownNames().at(0) : undefined;
    if (unknown !== undefined)
      throw new UsageError(`there is no field ${quoted(unknown)} for --interpolate`, this.choicesFor(unknown));
    for (const port of certain) this.checkQuaternions(port);
  }

  /** Takes the paths of a row that is interpolated, and may be the first to have them. */
  see(port: number, paths: readonly string[]): void {
    const known = { scope: this.context.ports[port].name, paths };
    this.known.set(port, known);
    if (!this.progress.has(CHECKED)) this.progress.add(JSON.stringify([port, paths]));
    if ([...this.known.values()].every(({ areCells }) => !areCells)) this.checkNames();
    if (!this.seeksQuaternions(port)) return;
    const named = new Set(this.context.plan.options.interpolate.flatMap((request) => pathsOf(request, known)));
    for (const parts of quaternionsAmong(paths)) {
      if (parts.every((path) => named.has(path)) || !this.seeksQuaternions(port)) continue;
      const fields = parts.join(",");
      this.quaternionsOf(port).add(fields);
      const end = this.seeksQuaternions(port) ? "" : ` Any more in ${known.scope} will not be named.`;
      this.warnOnce(port, `quaternion ${port} ${fields}`, {
        cause: `${list(parts)} of ${known.scope} are named like a quaternion, but are interpolated one by one, which can give a wrong rotation`,
        fix: `Add --interpolate ${shellWord(`${fields}=slerp`)}, or the same with =linear if they are plain numbers.${end}`,
      });
    }
  }

  seeksQuaternions(port: number): boolean {
    return this.quaternionsOf(port).size < MOST_QUATERNION_WARNINGS;
  }

  warnOfMisfit(port: number, paths: readonly string[]): void {
    const { cause, fix } = misfitOf(this.context.ports[port].name, paths);
    this.warnOnce(port, `misfit ${port}`, { cause: `${cause}, so the result is left empty`, fix });
  }

  /** For a run in which only some ports have interpolated a row. */
  review(): void {
    if ([...this.known.values()].some(({ areCells }) => !areCells)) this.checkNames();
  }

  private quaternionsOf(port: number): Set<string> {
    return this.context.findings.about(`quaternions of port ${port}`);
  }

  private checkNames(): void {
    if (this.progress.has(CHECKED)) return;
    this.progress.add(CHECKED);
    for (const name of this.unknownNames())
      this.context.diagnostics.warn(
        `the first records that are interpolated have no field ${quoted(name)} for --interpolate`,
        this.choicesFor(name),
      );
  }

  private checkQuaternions(port: number): void {
    const known = this.known.get(port) as Paths;
    for (const request of this.context.plan.options.interpolate.filter(({ method }) => method === "slerp")) {
      const paths = pathsOf(request, known);
      // Fewer cells may hold arrays.
      const isOneCell = paths.length === 1 && request.names.every((name) => pathsNamed(name, known).length > 0);
      if (paths.length === 0 || paths.length === 4 || isOneCell) continue;
      const { cause, fix } = misfitOf(known.scope, paths);
      throw new UsageError(cause, fix);
    }
  }

  private unknownNames(): string[] {
    const known = [...this.known.values()];
    const paths = known.flatMap(({ paths }) => paths);
    return this.context.plan.options.interpolate
      .flatMap((request) => namesIn(request, paths))
      .filter((name) => known.every((port) => pathsNamed(name, port).length === 0));
  }

  private choicesFor(name: string): string {
    const known = [...this.known.values()];
    const paths = [...new Set(known.flatMap(({ paths }) => paths))];
    const scopes = list(known.map(({ scope }) => scope));
    return `${didYouMean(name, paths)}--match linear applies to ${scopes}, and to these fields: ${list(paths) || "none"}.`;
  }

  private warnOnce(port: number, topic: string, { cause, fix }: Problem): void {
    const { accounts, ports } = this.context;
    accounts[ports[port].input].warnings.add({ topic, cause, details: [fix] });
  }
}

function templatePathsOf({ plan, ports, samples }: OperatorContext, port: number): Paths {
  const { input, name, template } = ports[port];
  const sample = samples[input];
  const fields = sample ? valueFieldsOf(plan, sample, template) : without(template.fields, template.timeCells);
  return { scope: name, paths: leavesOf(fields).map(({ id }) => id), areCells: true };
}

function misfitOf(scope: string, paths: readonly string[]): Problem {
  return {
    cause: `slerp takes four numbers, but finds ${count(paths.length, "field")} in ${scope}: ${list(paths)}`,
    fix: "Name the four in --interpolate. To mean only one input's, put its name before each, as in imu.qw.",
  };
}
