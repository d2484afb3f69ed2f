import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Match } from "../../sdk/index.js";
import { useCell } from "../cell.js";
import { BarButton } from "../hud/bar-button.js";
import { learnedKinds } from "../preferences.js";
import { Mark } from "../ui/mark.js";
import { ownColor } from "./members.js";

const FIRST_MAP = "lixrace/first-steps";

/** Teaches the first moves, until the player has scored once or sends it away. */
export function Hint({ match }: { match: Match }): JSX.Element | null {
  const { kind, id } = match.state.map;
  const color = ownColor(match);
  const learned = useCell(learnedKinds);
  const [hasAssigned, setAssigned] = useState(false);
  const dismiss = (): void => learnedKinds.set([...new Set([...learnedKinds.get(), kind])]);
  useEffect(() => match.on("assigned", (event) => event.color === color && setAssigned(true)), [match, color]);
  useEffect(() => match.on("scored", (event) => event.color === color && dismiss()), [match, color]);
  if (!color || learned.includes(kind)) return null;
  const exit = (
    <>
      an exit with your mark <Mark color={color} />
    </>
  );
  return (
    <aside class="hint" aria-label="Hint" aria-live="polite">
      {kind === "party" ? (
        <PartySteps exit={exit} />
      ) : (
        <LixSteps {...{ exit, hasAssigned }} isFirst={id === FIRST_MAP} />
      )}
      <BarButton label="Got it" icon={<X />} compact onUse={dismiss} />
    </aside>
  );
}

interface LixStepsProps {
  readonly exit: JSX.Element;
  readonly hasAssigned: boolean;
  readonly isFirst: boolean;
}

function LixSteps({ exit, hasAssigned, isFirst }: LixStepsProps): JSX.Element {
  const done = hasAssigned ? "done" : undefined;
  return (
    <ol>
      <li class={done}>
        <b>Pick a skill</b> in the panel below.{isFirst && " Start with the digger."}
      </li>
      <li class={done}>
        <b>Click a lix</b> of your color to give it that skill.
      </li>
      <li>
        <b>Lead them</b> to {exit}.{isFirst && hasAssigned && " A climber gets up a wall."}
      </li>
    </ol>
  );
}

function PartySteps({ exit }: { exit: JSX.Element }): JSX.Element {
  return (
    <ol>
      <li>
        <b>Walk</b> with the arrow keys, or click a tile.
      </li>
      <li>
        <b>Enter, board and fight</b> with the panel below.
      </li>
      <li>
        <b>Lead your party</b> to {exit}.
      </li>
    </ol>
  );
}
