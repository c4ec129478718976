// The templates of --out-name.
import { isAbsolute } from "node:path";
import { refuseFirst } from "../core/errors.js";
import { quoted } from "../core/words.js";

export interface NameTemplate {
  text: string;
  hasPort: boolean;
  /** The seconds for which a name surely holds. Nothing if it has no part of the time. */
  seconds: 1 | 60 | undefined;
}

const DAY_MILLISECONDS = 86_400_000;
const DIRECTIVES: Record<string, ((iso: string) => string) | undefined> = {
  Y: (iso) => iso.slice(0, 4),
  y: (iso) => iso.slice(2, 4),
  m: (iso) => iso.slice(5, 7),
  d: (iso) => iso.slice(8, 10),
  j: (iso) =>
    String((Date.parse(iso.slice(0, 10)) - Date.parse(iso.slice(0, 4))) / DAY_MILLISECONDS + 1).padStart(3, "0"),
  F: (iso) => iso.slice(0, 10),
  H: (iso) => iso.slice(11, 13),
  M: (iso) => iso.slice(14, 16),
  S: (iso) => iso.slice(17, 19),
  "%": () => "%",
};
const PLACEHOLDER = /%(.?)|\{[^{}]*\}/gs;
const PORT = "{port}";

export function parseNameTemplate(text: string): NameTemplate {
  const used = text.match(PLACEHOLDER) ?? ([] as string[]);
  const unknown = used.find((one) => one !== PORT && !(one.startsWith("%") && DIRECTIVES[one.slice(1)]));
  refuseFirst([
    [unknown, `--out-name does not know ${unknown}`, "It takes {port}, %Y %y %m %d %j %F %H %M %S, and %% for a %."],
    [
      isAbsolute(text) || text.split("/").includes("..") || /(^|\/)\.?$/.test(text),
      `--out-name ${quoted(text)} is not the name of a file within --out-dir`,
      "Write it like '{port}/%Y-%m-%d.csv'.",
    ],
  ]);
  const isDated = used.some((one) => one !== PORT && one !== "%%");
  return { text, hasPort: used.includes(PORT), seconds: used.includes("%S") ? 1 : isDated ? 60 : undefined };
}

/** `iso` is the time on the wall. */
export function fillTemplate({ text }: NameTemplate, port: string, iso = ""): string {
  return text.replace(PLACEHOLDER, (_, letter?: string) => DIRECTIVES[letter ?? ""]?.(iso) ?? port);
}
