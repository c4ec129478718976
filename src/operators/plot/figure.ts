// Sets the fields out in panels.
import { remembered } from "../../core/remembered.js";
import type { Figure, Panel } from "../../outputs/figure/figure.js";
import { spellTime } from "../../outputs/figure/time-axis.js";
import type { OperatorContext } from "../definition.js";
import type { Field } from "./field.js";
import type { Picks } from "./picks.js";
import type { Column, Sampler } from "./sampler.js";

export function figureOf({ clock, plan }: OperatorContext, { columns, scale }: Sampler, picks: Picks): Figure {
  const placeOf = (column: Column) => picks.all.indexOf(picks.of(column)[0]) >>> 0;
  const groups = new Map<Column | number, Field[]>();
  for (const column of [...columns.values()].sort(
    (one, other) => placeOf(one) - placeOf(other) || one.input - other.input,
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
      for (const [text, state] of states ?? []) panel.bands.push(state.series(`${label} = ${text}`, spell));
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
