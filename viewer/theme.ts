// The colours are in the style sheet. A canvas needs them worked out.
import { element } from "./dom.js";

const SERIES_COLOURS = 8;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const known = new Map<string, string>();

export function seriesColour(place: number): string {
  return `var(--series-${place % SERIES_COLOURS})`;
}

export function resolve(colour: string): string {
  if (!known.has(colour)) {
    const probe = document.body.appendChild(element("span", ""));
    probe.style.color = colour;
    known.set(colour, getComputedStyle(probe).color);
    probe.remove();
  }
  return known.get(colour) as string;
}

/** The page follows the system until the button is pressed. */
export function watchTheme(button: HTMLElement, onChange: () => void): void {
  const { style } = document.documentElement;
  const change = () => {
    known.clear();
    onChange();
  };
  prefersDark.addEventListener("change", change);
  button.addEventListener("click", () => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark.matches;
    style.colorScheme = isDark ? "light" : "dark";
    change();
  });
}
