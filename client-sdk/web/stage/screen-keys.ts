import { useStore } from "@nanostores/preact";
import { isTouchScreen } from "../hud/device.js";
import type { PageKind } from "../kinds.js";
import { useHotkeys } from "../ui/hooks.js";
import type { KeyCommand, ScreenCommand } from "./keys.js";
import { preferences } from "./preferences.js";

type Caps = (command: KeyCommand) => string | undefined;

/** What is printed on each command's key. Nothing on a touch screen. */
export function useKeyCaps(kind: PageKind): Caps {
  const caps = useStore(preferences).caps(kind);
  return useStore(isTouchScreen) ? () => undefined : caps;
}

/** Runs the screen's commands by the keys that the player has given them. */
export function useScreenKeys(
  kind: PageKind,
  actions: Partial<Record<ScreenCommand, () => void>>,
  options?: { repeats: boolean },
): Caps {
  const bindings = useStore(preferences).bindings(kind);
  const byCode = Object.entries(actions).map(([command, action]) => [bindings.get(command as ScreenCommand), action]);
  useHotkeys(Object.fromEntries(byCode), options);
  return useKeyCaps(kind);
}
