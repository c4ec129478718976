// A figure as one HTML page: the viewer, which the build makes from `viewer/`, with the figure inside.
import { readFileSync } from "node:fs";
import { DIST } from "../../core/dist.js";
import type { Figure } from "./figure.js";

const PLACE = "FIGURE_AS_JSON";

export function pageOf(figure: Figure): string {
  // With no "<" in it, nothing from the data can end the element that holds it.
  const json = JSON.stringify(figure).replaceAll("<", "\\u003c");
  return readFileSync(new URL("viewer.html", DIST), "utf8").replace(PLACE, () => json);
}

export function isPagePath(path: string): boolean {
  return /\.html?(\.gz)?$/i.test(path);
}
