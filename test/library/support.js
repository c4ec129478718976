import { folderWith, lines } from "../support/command.js";

/** A folder that is the working directory for the tests of one `describe`. */
export function workIn(files) {
  const folder = folderWith(files);
  const home = process.cwd();
  before(() => process.chdir(folder.path()));
  after(() => process.chdir(home));
  return folder;
}

export async function all(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

export function failureOf(promise) {
  return promise.then(
    () => Promise.reject(new Error("it did not fail")),
    (error) => error,
  );
}

/** A table with the times from 1 to `last`. */
export function countingTo(last) {
  return lines("time,a") + Array.from({ length: last }, (_, index) => `${index + 1},1\n`).join("");
}
