// WebAssembly has no prefetch, so the kernel fetches ahead by loads whose sum is kept here, where it cannot be optimised away.

// eslint-disable-next-line @typescript-eslint/no-unused-vars
let fetched: u32 = 0;

export function keepFetched(sum: u32): void {
  fetched += sum;
}
