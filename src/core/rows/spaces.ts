// Each run has a WebAssembly memory of its own. Only the garbage collector can free one, so until it does, one that has
// been given back serves the next run.
import { readFileSync } from "node:fs";
import { DIST } from "../dist.js";
import { noAddressSpace } from "./address-space.js";
import { compile, instantiate, type Kernel, PAGE, reserveSpace, type SharedKernel } from "./kernel.js";
import { SCRATCH_BYTES, SLACK } from "./layout.js";

export interface Space {
  shared: SharedKernel;
  kernel: Kernel;
  /** A stretch at `TEXT_ADDRESS` that no arena hands out, for reading a single time from a string. */
  text: Buffer;
  /** No run has had a block from here on, so all is zeros. */
  unused: number;
}

/** The first page holds the kernel's own data, and the second is scratch. */
export const TEXT_ADDRESS = PAGE + SCRATCH_BYTES;
export const FIRST_FREE_ADDRESS = 2 * PAGE;

let code: object | undefined;
let latest: WeakRef<Space> | undefined;
const spare: WeakRef<Space>[] = [];

/** Threads that share the compiled kernel also share the work of optimising it. */
export function useKernelCode(compiled: object): void {
  code = compiled;
}

export function takeSpace(): Space {
  let space: Space | undefined;
  while (!space && spare.length > 0) space = spare.pop()?.deref();
  space ??= newSpace();
  latest = new WeakRef(space);
  return space;
}

export function giveBackSpace(space: Space): void {
  spare.push(new WeakRef(space));
}

/** For work that leaves nothing behind, and so can share a space with a run. */
export function anySpace(): Space {
  let space = latest?.deref();
  if (!space) giveBackSpace((space = takeSpace()));
  return space;
}

function newSpace(): Space {
  const space = reserveSpace();
  if (!space) throw noAddressSpace();
  const shared = { code: (code ??= compile(readFileSync(new URL("./kernel.wasm", DIST)))), space };
  const text = Buffer.from(space.buffer, TEXT_ADDRESS, FIRST_FREE_ADDRESS - TEXT_ADDRESS - SLACK);
  return { shared, kernel: instantiate(shared, PAGE), text, unused: FIRST_FREE_ADDRESS };
}
