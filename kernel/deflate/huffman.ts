// Gives symbols the Huffman codes of RFC 1951. A symbol's word has its code in the low half, and then a byte for the length.
const MOST_BITS: u32 = 15;

// A node has its weight, which later makes way for its depth, and then its parent and any symbol.
export const NODE_BYTES: u32 = 8;
const PARENT = 4;
const SYMBOL = 6;
export const LENGTH = 2;

/** `counts` has a word for each symbol, and is halved until no code is too long. `nodes` has room for two a symbol. */
export function makeCodes(counts: u32, symbols: u32, nodes: u32, codes: u32): void {
  // Readers want at least two codes.
  store<u32>(counts, max<u32>(load<u32>(counts), 1));
  store<u32>(counts, max<u32>(load<u32>(counts, 4), 1), 4);
  memory.fill(codes, 0, symbols * 4);
  while (findLengths(nodes, listLeaves(counts, symbols, nodes), codes) > MOST_BITS)
    for (let at = counts; at < counts + symbols * 4; at += 4) store<u32>(at, (load<u32>(at) + 1) >> 1);
  numberCodes(codes, symbols);
}

/** The symbols that occur, from the rarest. Returns the end. */
function listLeaves(counts: u32, symbols: u32, nodes: u32): u32 {
  let end = nodes;
  for (let symbol: u32 = 0; symbol < symbols; symbol++) {
    const count = load<u32>(counts + symbol * 4);
    if (count == 0) continue;
    let at = end;
    for (; at > nodes && load<u32>(at - NODE_BYTES) > count; at -= NODE_BYTES)
      store<u64>(at, load<u64>(at - NODE_BYTES));
    store<u32>(at, count);
    store<u16>(at, symbol, SYMBOL);
    end += NODE_BYTES;
  }
  return end;
}

/** Inner nodes come about in the order of their weights, so the lightest node heads one of two lists. Returns the longest. */
function findLengths(nodes: u32, leavesEnd: u32, codes: u32): u32 {
  const root = leavesEnd + (leavesEnd - nodes) - 2 * NODE_BYTES;
  for (let parent = leavesEnd, leaf = nodes, inner = leavesEnd; parent <= root; parent += NODE_BYTES) {
    let weight: u32 = 0;
    for (let side = 0; side < 2; side++) {
      const isLeaf = leaf < leavesEnd && (inner == parent || load<u32>(leaf) <= load<u32>(inner));
      const child = isLeaf ? leaf : inner;
      if (isLeaf) leaf += NODE_BYTES;
      else inner += NODE_BYTES;
      weight += load<u32>(child);
      store<u16>(child, parent - nodes, PARENT);
    }
    store<u32>(parent, weight);
  }
  store<u32>(root, 0);
  for (let node = root - NODE_BYTES; node >= nodes; node -= NODE_BYTES) {
    const depth = load<u32>(nodes + load<u16>(node, PARENT)) + 1;
    store<u32>(node, depth);
    if (node < leavesEnd) store<u8>(codes + u32(load<u16>(node, SYMBOL)) * 4, depth, LENGTH);
  }
  return load<u32>(nodes);
}

/** Shorter codes come first, and those of one length in the order of their symbols. */
function numberCodes(codes: u32, symbols: u32): void {
  for (let length: u32 = 1, code: u32 = 0; length <= MOST_BITS; length++, code <<= 1)
    for (let at = codes; at < codes + symbols * 4; at += 4)
      if (load<u8>(at, LENGTH) == length) store<u16>(at, reversed(code++, length));
}

/** A code is written from its highest bit, and all else from the lowest. */
export function reversed(code: u32, length: u32): u32 {
  let bits: u32 = 0;
  for (; length; length--, code >>= 1) bits = (bits << 1) | (code & 1);
  return bits;
}
