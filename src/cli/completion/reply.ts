// What the command answers when a shell asks: a first line of `words` or `files`, and then the offers as that shell
// takes them. Names come from data, so none may reach a terminal or a command line as anything but text.
import { printable } from "../../core/words.js";
import { offerParts, type Offers, offersFor } from "./offers.js";
import { lastWordOf, wordsAround } from "./words.js";

/** A prompt must come back, however long a file takes to show its names. */
const PATIENCE_MILLISECONDS = 3000;

/** Scripts that were saved from version 1.0 call the command with this, and a word like `FILE:PA`. */
export const PARTS_REQUEST = "__parts";

/** The line is split at the cursor. `replaced` is the end of `before` that bash will put an offer in place of. */
export async function completionReply([
  shell,
  before = "",
  after = "",
  replaced = "",
]: readonly string[]): Promise<string> {
  const word = lastWordOf(before);
  const [earlier, later] = wordsAround(before, after);
  const found = await patiently(offersFor(earlier.slice(1), word.text, later));
  if (!found) return "files\n";
  const { stem } = found;
  const offers = found.offers.filter(({ name }) => printable(stem + name, Infinity) === stem + name);
  if (shell === "zsh") {
    const escape = (text: string) => text.replace(/[\\:]/g, "\\$&");
    return reply([stem, ...offers.map(({ name, summary }) => escape(name) + (summary ? `:${summary}` : ""))]);
  }
  if (shell === "fish") return reply(offers.map(({ name, summary }) => `${stem}${name}\t${summary ?? ""}`));
  const kept = lastWordOf(before.slice(0, before.length - replaced.length)).text.length;
  return reply(offers.flatMap(({ name }) => forBash((stem + name).slice(kept), word.quote)));
}

export async function partsReply(word = ""): Promise<string> {
  const { stem = "", offers = [] } = (await offerParts("", word)) ?? {};
  // Those scripts quote nothing but spaces.
  return offers.flatMap(({ name }) => (/^[\p{L}\p{N}_./@+ -]+$/u.test(name) ? `${stem}${name}\n` : [])).join("");
}

function patiently(offers: Promise<Offers>): Promise<Offers> {
  const none = { stem: "", offers: [] };
  return Promise.race([offers, new Promise<Offers>((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, none))]);
}

function reply(lines: readonly string[]): string {
  return `${["words", ...lines].join("\n")}\n`;
}

/** Bash puts it on the line as it is. What would have to leave an open quote is not offered. */
function forBash(text: string, quote: string): string[] {
  if (quote === "'") return text.includes("'") ? [] : [text];
  if (quote === '"') return /["!]/.test(text) ? [] : [text.replace(/[$`\\]/g, "\\$&")];
  return [text.replace(/^~(?!\/)|[^\p{L}\p{N}_./@%+=:,~-]/gu, "\\$&")];
}
