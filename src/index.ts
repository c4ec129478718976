// `streamop`: the message API, and the command's engine for use inside a program.
export { BadRowError, FileError } from "./core/errors.js";
export { type ReadMessagesOptions, readMessages, run } from "./library/runs/calls.js";
export { type Pipeline, pipeline, type StepOptions } from "./library/runs/pipeline.js";
export { type DataRecord, type DataValue, LossError, type RunOptions, type Warning } from "./library/runs/terms.js";
export { createTransform } from "./library/transform.js";
export * from "./message-api.js";
export type { RunStats } from "./pipeline/host.js";
export type { Stats } from "./pipeline/report/stats.js";
