import "./hud.css";
import type { ComponentChildren, JSX } from "preact";

interface ArenaProps {
  readonly bar: ComponentChildren;
  /** A second bar, for the controls of a replay or a playtest. */
  readonly deck?: ComponentChildren;
  /** The stage, and whatever lies over it. */
  readonly children: ComponentChildren;
}

/** Fills the window with a playing field. */
export function Arena({ bar, deck, children }: ArenaProps): JSX.Element {
  return (
    <div class="arena">
      <header class="arena-bar">{bar}</header>
      {deck && <div class="arena-bar deck">{deck}</div>}
      <main class="arena-field">{children}</main>
    </div>
  );
}
