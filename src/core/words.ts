// Small helpers for the wording of messages.

const MOST_LISTED = 30;
/** What a terminal would obey instead of showing. */
const CONTROLS = /[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/gu;

export function count(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** With commas, whatever the locale. */
export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function list(names: readonly string[]): string {
  const rest = names.length - MOST_LISTED;
  return (
    names
      .slice(0, MOST_LISTED)
      .map((name) => printable(name, 60))
      .join(", ") + (rest > 0 ? `, and ${rest} more` : "")
  );
}

/** Text from a file, shortened and made safe for a terminal. */
export function printable(text: string, most = 160): string {
  const shown = text.length > most ? `${text.slice(0, most)}…` : text;
  return shown.replace(CONTROLS, (control) => {
    const escaped = JSON.stringify(control).slice(1, -1);
    return escaped.length > 1 ? escaped : `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

export function quoted(text: string): string {
  return `"${printable(text, 60)}"`;
}

/** One argument of a shell command. */
export function shellWord(text: string): string {
  if (text.search(CONTROLS) >= 0) {
    const asBytes = (control: string) => encodeURIComponent(control).replaceAll("%", "\\x");
    return `$'${text.replace(/['\\]/g, "\\$&").replace(CONTROLS, asBytes)}'`;
  }
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A sentence and a space that suggest the closest name, or nothing if none is close. */
export function didYouMean(typed: string, names: readonly string[]): string {
  let closest = "";
  let least = Math.max(1, Math.floor(typed.length / 3)) + 1;
  for (const name of names) {
    if (Math.abs(name.length - typed.length) >= least) continue;
    const distance = editDistance(typed.toLowerCase(), name.toLowerCase());
    if (distance < least && distance < name.length) [closest, least] = [name, distance];
  }
  closest ||= names.find((name) => typed.length > 2 && name.toLowerCase().includes(typed.toLowerCase())) ?? "";
  return closest && `Did you mean ${printable(closest)}? `;
}

/** Insertions, deletions, changes and swaps of neighbours. */
function editDistance(left: string, right: string): number {
  const rows = [Array.from({ length: right.length + 1 }, (_, index) => index)];
  for (let down = 1; down <= left.length; down++) {
    const row = (rows[down] = [down]);
    for (let across = 1; across <= right.length; across++) {
      const changed = rows[down - 1][across - 1] + Number(left[down - 1] !== right[across - 1]);
      const isSwap = down > 1 && left[down - 1] === right[across - 2] && left[down - 2] === right[across - 1];
      const swapped = isSwap ? rows[down - 2][across - 2] + 1 : Infinity;
      row[across] = Math.min(changed, swapped, row[across - 1] + 1, rows[down - 1][across] + 1);
    }
  }
  return rows[left.length][right.length];
}

export function formatBytes(bytes: number): string {
  const step = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** step).toFixed(1))} ${["bytes", "KiB", "MiB", "GiB"][step]}`;
}

export function sentence(text: string): string {
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}
