import { DROP_REASONS, type PortAccounts } from "../../core/messages/ledger.js";
import { grouped, printable } from "../../core/words.js";
import type { InputCounts } from "../../inputs/accounts.js";
import type { Plan } from "../../plan/plan.js";

/** The accounts, in the form that `--stats-file` writes. */
export interface Stats {
  inputs: Record<string, InputCounts>;
  ports: Record<string, PortAccounts>;
  outputs: Record<string, number>;
}

export function statsTables(plans: readonly Plan[], steps: readonly Stats[]): string {
  if (steps.length === 1) return statsTable(steps[0]);
  return steps.map((stats, step) => `step ${step + 1}: ${plans[step].command.name}\n${statsTable(stats)}`).join("\n");
}

function statsTable({ inputs, ports, outputs }: Stats): string {
  const reasons = DROP_REASONS.filter((reason) => Object.values(ports).some(({ dropped }) => dropped[reason]));
  return [
    table(["input", "rows", "invalid", "ignored"], inputs, ({ rows, dropped }) => [
      rows,
      dropped.invalid,
      dropped.ignored,
    ]),
    table(["port", "read", "used", "pending", ...reasons], ports, ({ read, used, pending, dropped }) => [
      read,
      used,
      pending,
      ...reasons.map((reason) => dropped[reason]),
    ]),
    table(["output", "written"], outputs, (written) => [written]),
  ].join("\n");
}

function table<Entry>(
  header: string[],
  entries: Record<string, Entry>,
  numbersOf: (entry: Entry) => (number | undefined)[],
): string {
  const body = Object.entries(entries).map(([name, entry]) => [
    printable(name),
    ...numbersOf(entry).map((number) => grouped(number ?? 0)),
  ]);
  const rows = [header, ...body];
  const widths = header.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
  const align = (cell: string, column: number) =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return rows.map((row) => `${row.map(align).join("  ")}\n`).join("");
}

/** What this run added to the accounts of a port. */
export function since(now: PortAccounts, before: PortAccounts | undefined): PortAccounts {
  if (!before) return now;
  const dropped = Object.fromEntries(
    DROP_REASONS.map((reason) => [reason, (now.dropped[reason] ?? 0) - (before.dropped[reason] ?? 0)]),
  );
  return { read: now.read - before.read, used: now.used - before.used, pending: now.pending - before.pending, dropped };
}
