// Sets the fields out in panels.
import { remembered } from "../../core/remembered.js";
import type { Figure, Panel, Series } from "../../outputs/figure/figure.js";
import { spellTime } from "../../outputs/figure/time-axis.js";
import { placeOf } from "../../outputs/figure/view.js";
import type { OperatorContext } from "../definition.js";
import type { Field } from "./field.js";
import type { Picks } from "./picks.js";
import type { Column, Sampler } from "./sampler.js";

export function figureOf({ clock, plan }: OperatorContext, { columns, scale }: Sampler, picks: Picks): Figure {
  const rankOf = (column: Column) => picks.all.indexOf(picks.of(column)[0]) >>> 0;
  const groups = new Map<Column | number, Field[]>();
  for (const column of [...columns.values()].sort(
    (one, other) => rankOf(one) - rankOf(other) || one.input - other.input,
  )) {
    const overlays = new Set(picks.of(column).flatMap(({ panel }) => panel ?? []));
    for (const group of overlays.size > 0 ? overlays : [column])
      remembered(groups, group, () => []).push(...column.byKey.values());
  }
  const axis = scale.axis();
  // The clock would make up the date or the year that they lack.
  const spell = (ticks: bigint, time: number) => (axis.dates?.lacks ? spellTime(axis, time) : clock.spell(ticks));
  const panelOf = (fields: readonly Field[]): Panel => {
    const panel: Panel = { lines: [], bands: [] };
    for (const { hasLine, isBoolean, key, name, states, trace } of fields) {
      const label = picks.labelOf(name) + (key === undefined ? "" : ` (${key})`);
      if (hasLine && trace) panel[isBoolean ? "bands" : "lines"].push(trace.series(label, spell));
      const bands = Array.from(states ?? [], ([text, state]) => state.series(`${label} = ${text}`, spell));
      panel.bands.push(...bands.map((band) => offUntilSeen(band, bands[0])));
    }
    return panel;
  };
  return {
    title: plan.inputs.map(({ name }) => name).join(", "),
    axis,
    extent: scale.extent,
    panels: [...groups.values()].map(panelOf).filter(({ bands, lines }) => bands.length + lines.length > 0),
  };
}

/** The band of a text begins where that first came. Before, it is off wherever the field's first band is known. */
function offUntilSeen(band: Series, first: Series): Series {
  const count = placeOf(first.times, band.times[0]);
  const zeros = first.times.slice(0, count).map(() => 0);
  return {
    ...band,
    times: [...first.times.slice(0, count), ...band.times],
    values: [...zeros, ...band.values],
    digits: [...zeros.map(() => ""), ...band.digits],
    gaps: [...first.gaps.filter((place) => place <= count), ...band.gaps.map((place) => place + count)],
    count: band.count + count,
  };
}
