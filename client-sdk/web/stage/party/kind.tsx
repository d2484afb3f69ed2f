import type { JSX } from "preact";
import type { Command } from "../../../sdk/index.js";
import type { PageKind, Progress } from "../../kinds.js";
import { capitalized } from "../../words.js";
import { PARTY_KEYS } from "../keys.js";
import { PartyBar } from "./party-bar.js";
import { PartyScene } from "./scene.js";
import { sketchWorld } from "./sketch.js";

export const partyOnPage: PageKind<PartyScene> = {
  name: "party",
  runners: "members",
  start: ["start", "starts"],
  nuke: { name: "Resign", done: "Resigned", help: "Press twice to take your party out of the race.", icon: "resign" },
  keys: PARTY_KEYS,
  switches: {},
  mouseHelp: "Click a tile to walk there, or an enemy to attack it. Shift with a direction attacks that way.",
  styleOf: () => "Party race",
  sketch: sketchWorld,
  prepareScene: async () => (host) => new PartyScene(host),
  Bar: PartyBar,
  describeMove: (action) => (action.type === "command" ? `${describeCommand(action)}.` : "Resign."),
  NextStep,
};

function describeCommand(command: Command): string {
  if (command.verb === "mode") return `Switch to ${command.mode} mode`;
  if (command.verb === "teleport") return `Take the teleport ${command.name}`;
  if (command.verb === "blink") return "Blink to the marked tile";
  if (command.verb === "enter" && command.side) return `Enter from the ${command.side}`;
  const verb = capitalized(command.verb.replace("-", " the "));
  return "direction" in command ? `${verb} ${command.direction}` : verb;
}

function NextStep({ events, byTouch, exit }: Progress): JSX.Element {
  const hasMoved = events.some((event) => event.type === "outcome" && event.code === "success");
  return hasMoved ? (
    <p>
      <b>Lead your party</b> to {exit}. Enter, board and fight with the panel.
    </p>
  ) : (
    <p>
      <b>Walk:</b> {byTouch ? "tap a tile" : "click a tile, or use the arrow keys"}.
    </p>
  );
}
