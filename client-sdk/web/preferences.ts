import { atom, type WritableAtom } from "nanostores";
import { BOT_LEVELS, type BotLevel, type MatchSummary, NAME_LENGTH_MAX } from "../sdk/index.js";

/** A value that the browser keeps, where it allows that. A stored value that does not `fit` is dropped. */
export function kept<T>(key: string, usual: T, fits: (stored: unknown) => boolean): WritableAtom<T> {
  const held = atom(usual);
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(key) ?? "null");
    if (fits(stored)) held.set(stored as T);
  } catch {
    // The usual value will do.
  }
  held.listen((value) => {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // It then lasts as long as the page.
    }
  });
  return held;
}

export const playerName = kept(
  "lixrace name v1",
  "",
  (name) => typeof name === "string" && name.length <= NAME_LENGTH_MAX,
);
export const botLevel = kept<BotLevel>("lixrace bot level v1", "easy", (level) =>
  BOT_LEVELS.includes(level as BotLevel),
);
export const showsGhost = kept("lixrace ghost v1", true, (shows) => typeof shows === "boolean");
/** The kinds of course whose first-time hint has done its job. */
export const learnedKinds = kept<readonly string[]>("lixrace learned v1", [], Array.isArray);
/** Newest first. The server's history leaves out private matches, so this is the way back to them. */
export const ownMatches = kept<readonly MatchSummary[]>("lixrace matches v1", [], Array.isArray);
