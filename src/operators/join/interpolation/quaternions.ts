// Finds the fields that are named like the parts of a quaternion.

/** A letter at the end of a word, as in `qw`, `orientation.w` and `q_RS_w []`, or a number, as in `q0` and `q[0]`. */
const PART = /[wxyz](?![a-z])|\d+/gi;
/** Numbers count many other things, so the last word before them must speak of a rotation. */
const NUMBERED_STEM = /(^|[^a-z])q(_[a-z]+)?[._[]?$|(quat[a-z_]*|orientation|rotation|attitude)[._[]?$/i;

export function quaternionsAmong(paths: readonly string[]): string[][] {
  const groups = new Map<string, { stem: string; parts: string[]; paths: string[] }>();
  for (const path of paths) {
    for (const { 0: part, index } of path.matchAll(PART)) {
      const stem = path.slice(0, index);
      const key = JSON.stringify([stem, /\d/.test(part), path.slice(index + part.length)]);
      const group = groups.get(key) ?? { stem, parts: [], paths: [] };
      group.parts.push(part.toLowerCase());
      group.paths.push(path);
      groups.set(key, group);
    }
  }
  return [...groups.values()].filter(({ parts, stem }) => isQuaternion(stem, parts)).map((group) => group.paths);
}

function isQuaternion(stem: string, parts: readonly string[]): boolean {
  const spelling = parts.toSorted().join();
  return spelling === "w,x,y,z" || (["0,1,2,3", "1,2,3,4"].includes(spelling) && NUMBERED_STEM.test(stem));
}
