/** In milliseconds, from a clock that never steps. To touch `performance` would load several of Node's modules. */
export function uptime(): number {
  return process.uptime() * 1000;
}
