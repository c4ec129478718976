// Korean as Windows writes it. Node knows only EUC-KR, which has 2,350 of the 11,172 Hangul syllables. Code page 949 adds
// the others, in their Unicode order, on the pairs of bytes that EUC-KR leaves free.

const FIRST_SYLLABLE = 0xac00;
const LAST_SYLLABLE = 0xd7a3;
const LATER_SIGNS = [
  ["\xa2\xe6", "€"],
  ["\xa2\xe7", "®"],
] as const;

let pairs: Map<string, string> | undefined;

/** A byte that is part of no character becomes U+FFFD. */
export function fromCp949(bytes: Buffer): string {
  const known = (pairs ??= allPairs());
  return bytes
    .toString("latin1")
    .replace(/[\x81-\xfe][A-Za-z\x81-\xfe]|[\x80-\xff]/g, (pair) => known.get(pair) ?? "\ufffd");
}

function allPairs(): Map<string, string> {
  const decoder = new TextDecoder("euc-kr");
  const known = new Map<string, string>();
  const free: string[] = [];
  for (let lead = 0x81; lead <= 0xfe; lead++) {
    for (let trail = 0x41; trail <= 0xfe; trail++) {
      const pair = String.fromCharCode(lead, trail);
      if (lead > 0xa0 && trail > 0xa0) known.set(pair, decoder.decode(Uint8Array.of(lead, trail)));
      else if (/[A-Za-z\x81-\xfe]$/.test(pair)) free.push(pair);
    }
  }
  const taken = new Set(known.values());
  for (let code = FIRST_SYLLABLE, next = 0; code <= LAST_SYLLABLE; code++) {
    const syllable = String.fromCharCode(code);
    if (!taken.has(syllable)) known.set(free[next++], syllable);
  }
  return new Map([...known, ...LATER_SIGNS]);
}
