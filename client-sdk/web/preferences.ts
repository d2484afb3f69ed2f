import { atom, type WritableAtom } from "nanostores";
import { BOT_LEVELS, type BotLevel, NAME_LENGTH_MAX, StoredValue } from "../sdk/index.js";

/** A value that the browser keeps, and that all its tabs share. A stored one that does not `fit` is passed over. */
export function kept<T>(key: string, usual: T, fits: (stored: unknown) => boolean): WritableAtom<T> {
  const stored = new StoredValue<T>(key, fits);
  const held = atom(stored.get() ?? usual);
  const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a ?? usual) !== JSON.stringify(b ?? usual);
  held.listen((value) => differs(value, stored.get()) && stored.set(value as T));
  stored.watch((value) => differs(value, held.get()) && held.set(value ?? usual));
  return held;
}

/** A name that the player has typed, until the server has it. */
export const typedName = kept(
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
/** The tags of those whose chat the player does not want to read. */
export const mutedTags = kept<readonly string[]>("lixrace muted v1", [], Array.isArray);
