import type { JSX } from "preact";
import type { Color } from "../../sdk/index.js";
import { COLOR_LOOKS, MARK_SIZE } from "../theme.js";

/** Sets the variables `--color` and `--ink` for an element that belongs to a color. */
export function tint(color: Color): Record<string, string> {
  return { "--color": COLOR_LOOKS[color].fill, "--ink": COLOR_LOOKS[color].ink };
}

/** A color's badge, with the mark that it has on the field. */
export function Mark({ color }: { color: Color }): JSX.Element {
  const { label, mark } = COLOR_LOOKS[color];
  return (
    <svg class="mark" style={tint(color)} viewBox={`0 0 ${MARK_SIZE} ${MARK_SIZE}`} role="img" aria-label={label}>
      <path d={mark} />
    </svg>
  );
}
