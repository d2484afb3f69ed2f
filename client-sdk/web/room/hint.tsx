import { useStore } from "@nanostores/preact";
import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { AnyEvent, Color, Match } from "../../sdk/index.js";
import { BarButton } from "../hud/bar-button.js";
import { isTouchScreen } from "../hud/device.js";
import { kindOf } from "../kinds.js";
import { learnedKinds } from "../preferences.js";
import { Mark } from "../ui/mark.js";

/** Teaches the first moves, until the player has scored once or sends it away. It has a strip of its own above the map. */
export function Hint({ match, color }: { match: Match; color: Color }): JSX.Element | null {
  const { map } = match.state;
  const { name, NextStep } = kindOf(map);
  const byTouch = useStore(isTouchScreen);
  const isLearned = useStore(learnedKinds).includes(name);
  const [events, setEvents] = useState<readonly AnyEvent[]>([]);
  const dismiss = (): void => learnedKinds.set([...new Set([...learnedKinds.get(), name])]);
  useEffect(() => {
    if (isLearned) return;
    const note = (event: AnyEvent): void => {
      if (event.color !== color) return;
      if (event.type === "scored") dismiss();
      else setEvents((before) => [...before, event]);
    };
    const stops = (["assigned", "outcome", "scored"] as const).map((type) => match.on(type, note));
    return () => {
      for (const stop of stops) stop();
    };
  }, [match, color, isLearned]);
  if (isLearned) return null;
  const exit = (
    <>
      an exit with your mark <Mark color={color} />
    </>
  );
  return (
    <aside class="first-hint" aria-label="Hint" aria-live="polite">
      <NextStep mapId={map.id} {...{ events, byTouch, exit }} />
      <BarButton label="Got it" icon={<X />} iconOnly onUse={dismiss} />
    </aside>
  );
}
