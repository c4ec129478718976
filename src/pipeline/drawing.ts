// Where the figure of a last step that draws goes, in place of records.
import { count } from "../core/words.js";
import type { Output } from "../io/output.js";
import type { Outputs } from "../io/outputs.js";
import { STANDARD_STREAM } from "../io/location.js";
import type { Figure } from "../outputs/figure/figure.js";
import { isPagePath, pageOf } from "../outputs/figure/page.js";
import { PLAIN_SCREEN, textOf } from "../outputs/figure/text.js";
import type { Plan } from "../plan/plan.js";

export class Drawing {
  private readonly places: [path: string, Output][];

  constructor(
    { options: { output } }: Plan,
    outputs: Outputs,
    private readonly screen = PLAIN_SCREEN,
  ) {
    this.places = (output.length > 0 ? output : [STANDARD_STREAM]).map((path) => [path, outputs.add(path)]);
  }

  /** Returns the words for what it did. */
  draw(figure: Figure): string {
    for (const [path, output] of this.places) {
      const screen = path === STANDARD_STREAM ? this.screen : { ...this.screen, paint: undefined };
      output.write(Buffer.from(isPagePath(path) ? pageOf(figure) : textOf(figure, screen)));
    }
    return `drew ${count(figure.panels.length, "panel")}`;
  }
}
