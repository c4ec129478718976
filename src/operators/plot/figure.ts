// Sets the fields out in panels.
import { remembered } from "../../core/remembered.js";
import type { Band, Figure, Panel } from "../../outputs/figure/figure.js";
import { spellTime } from "../../outputs/figure/time-axis.js";
import { placeOf } from "../../outputs/figure/view.js";
import type { OperatorContext } from "../definition.js";
import type { Column } from "./columns.js";
import { type Field, Seen } from "./field.js";
import type { Picks } from "./picks.js";
import type { Sampler } from "./sampler.js";
import type { TimeSpeller } from "./trace.js";

export function figureOf({ clock, plan }: OperatorContext, { columns, scale }: Sampler, picks: Picks): Figure {
  const axis = scale.axis();
  // The clock would spell an epoch as a number, and make up a date or a year that the times lack.
  const asAxis = axis.dates && (axis.dates.lacks ?? clock.lead.first?.kind === "number");
  const spell: TimeSpeller = (ticks, time) => (asAxis ? spellTime(axis, time) : clock.spell(ticks));
  const labelOf = ({ key, name }: Field) => {
    const texts =
      key !== undefined && plan.inputs[name.input].keyFields.length > 1 ? (JSON.parse(`[${key}]`) as string[]) : [key];
    return picks.labelOf(name) + (key === undefined ? "" : ` (${texts.join(", ")})`);
  };
  const panels = groupsOf(columns.inOrder(), picks).map((group) => panelOf(group, labelOf, spell));
  return {
    title: plan.inputs
      .map(({ name }) => name)
      .join(", ")
      .replace(/^stdin$/, "streamop plot"),
    axis,
    extent: scale.extent,
    panels: panels.filter(({ bands, lines }) => bands.length + lines.length > 0),
  };
}

/** In the order of the options that name them, and otherwise of the inputs. */
function groupsOf(columns: readonly Column[], picks: Picks): Column[][] {
  const rankOf = (column: Column) => picks.all.indexOf(picks.of(column)[0]) >>> 0;
  const groups = new Map<Column | number, Column[]>();
  for (const column of columns.toSorted((one, other) => rankOf(one) - rankOf(other))) {
    const overlays = new Set(picks.of(column).flatMap(({ panel }) => panel ?? []));
    for (const group of overlays.size > 0 ? overlays : [column]) remembered(groups, group, () => []).push(column);
  }
  return [...groups.values()];
}

function panelOf(columns: readonly Column[], labelOf: (field: Field) => string, spell: TimeSpeller): Panel {
  const panel: Panel = { lines: [], bands: [] };
  for (const { byKey } of columns) {
    const fields = [...byKey.values()];
    const isFlag = fields.reduce((seen, { numbersSeen }) => seen | numbersSeen, 0) === Seen.ZERO + Seen.ONE;
    for (const field of fields) {
      const { booleans, numbers, states = [] } = field.verdict();
      const [label, holds] = [labelOf(field), !field.hasRepeats];
      const flag = booleans ?? (isFlag ? numbers : undefined);
      if (flag) panel.bands.push(flag.band(label, spell, holds));
      else if (numbers) panel.lines.push(numbers.line(label, spell));
      const bands = Array.from(states, ([text, state]) => state.band(`${label} = ${text}`, spell, holds));
      panel.bands.push(...bands.map((band) => offUntilSeen(band, bands[0])));
    }
  }
  return panel;
}

/** The band of a text begins where that first came. Before, it is off wherever the field's first band is known. */
function offUntilSeen(band: Band, first: Band): Band {
  const count = placeOf(first.times, band.times[0]);
  const zeros = first.times.slice(0, count).map(() => 0);
  return {
    ...band,
    times: [...first.times.slice(0, count), ...band.times],
    values: [...zeros, ...band.values],
    shares: [...zeros, ...band.shares],
    digits: [...zeros.map(() => ""), ...band.digits],
    gaps: [...first.gaps.filter((place) => place <= count), ...band.gaps.map((place) => place + count)],
    count: band.count + count,
  };
}
