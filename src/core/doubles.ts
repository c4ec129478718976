/** These doubles if they are enough, and otherwise twice as many as are needed, of which the new ones are `blank`. */
export function lengthened(doubles: Float64Array<ArrayBuffer>, length: number, blank = 0): Float64Array<ArrayBuffer> {
  if (length <= doubles.length) return doubles;
  const longer = new Float64Array(length * 2);
  longer.set(doubles);
  return blank === 0 ? longer : longer.fill(blank, doubles.length);
}
