import "./hud.css";
import { useStore } from "@nanostores/preact";
import type { ComponentChildren, JSX } from "preact";
import { useTitle } from "../ui/hooks.js";
import { isCompact } from "./device.js";

interface ArenaProps {
  readonly title: string;
  readonly bar: ComponentChildren;
  /** A second bar, for the controls of a course that the page runs itself. */
  readonly deck?: ComponentChildren;
  /** Where the screen is low, the deck shares one row with the bar. */
  readonly deckIsShort?: boolean;
  /** The stage, and whatever lies over it. */
  readonly children: ComponentChildren;
}

/** Fills the window with a playing field. */
export function Arena({ title, bar, deck, deckIsShort, children }: ArenaProps): JSX.Element {
  useTitle(title);
  return (
    <div class={useStore(isCompact) ? "arena compact" : "arena"}>
      <header>
        <h1 class="visually-hidden">{title}</h1>
        <div class="arena-bar">{bar}</div>
        {deck && <div class={deckIsShort ? "arena-bar deck beside" : "arena-bar deck"}>{deck}</div>}
      </header>
      <main class="arena-field">{children}</main>
    </div>
  );
}
