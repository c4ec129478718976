// The byte-level work of reading and writing, in AssemblyScript for the sake of SIMD. It allocates nothing: the caller
// lays out all memory, as `src/core/rows/layout.ts` describes.
export { addDeviations, countValues, findExtreme, sumDoubles, sumLong, sumShort } from "./compute/aggregates";
export { endOfSame, readColumn } from "./compute/column";
export { calculate, compare, gather, hasTag, narrow, reaches } from "./compute/operations";
export { summarise } from "./compute/summaries";
export { scanJson } from "./decode/json";
export { scanTable } from "./decode/table";
export { spellDouble } from "./encode/double";
export { firstFormulaRow, runJobs, writtenEnd } from "./encode/jobs";
export { spellDate, spellDecimal } from "./encode/time";
export { copyAsWritten, extendRows } from "./make/extend";
export { interpolateRows } from "./make/interpolate";
export { madeEnd } from "./make/row";
export { findSteps, makeRecords } from "./make/windows";
export { useScratch } from "./scratch";
export { lastOffset } from "./time/date";
export { readTime, useTimeSettings } from "./time/index";
export { holdRows, sortHeld } from "./sort/held";
export { beginMerge, enterRun, mergeRows } from "./sort/merge";
export { packRows } from "./sort/packed";
export { copyRows, traitsOfSorted } from "./sort/rows";
export { fillJobs } from "./encode/fill";
export { routeByControls, routedCount, skipFlags, skipValues, unroutedCount } from "./operate/controls";
export { mergeLists } from "./operate/merge";
export { countAtLeast, keepUnused, sharedLength, sweepFind, sweepInStep, sweepSets, sweepUse } from "./operate/sweep";
export { clearList, copyList } from "./operate/lists";
export { movedEnd, moveRows } from "./operate/move";
export { areRising, noteTag, stageTagged } from "./operate/tags";
