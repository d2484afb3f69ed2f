import { BOT_LEVELS, type BotLevel, type MatchSummary, NAME_LENGTH_MAX } from "../sdk/index.js";
import { Cell } from "./cell.js";

/** A cell that the browser keeps, where it allows that. A stored value that does not `fit` is dropped. */
function kept<T>(name: string, usual: T, fits: (stored: unknown) => boolean): Cell<T> {
  const key = `lixrace ${name} v1`;
  const cell = new Cell(usual);
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(key) ?? "null");
    if (fits(stored)) cell.set(stored as T);
  } catch {
    // The usual value will do.
  }
  cell.watch((value) => {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // It then lasts as long as the page.
    }
  });
  return cell;
}

export const playerName = kept("name", "", (name) => typeof name === "string" && name.length <= NAME_LENGTH_MAX);
export const botLevel = kept<BotLevel>("bot level", "easy", (level) => BOT_LEVELS.includes(level as BotLevel));
export const showsGhost = kept("ghost", true, (shows) => typeof shows === "boolean");
/** The kinds of course whose first-time hint has done its job. */
export const learnedKinds = kept<readonly string[]>("learned", [], Array.isArray);
/** Newest first. The server's history leaves out private matches, so this is the way back to them. */
export const ownMatches = kept<readonly MatchSummary[]>("matches", [], Array.isArray);
