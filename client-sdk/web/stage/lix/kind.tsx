import type { JSX } from "preact";
import type { PageKind, Progress } from "../../kinds.js";
import { LIX_KEYS } from "../keys.js";
import { loadLevelArt } from "./art.js";
import { LixScene } from "./scene.js";
import { sketchLevel } from "./sketch.js";
import { SkillBar } from "./skill-bar.js";

const FIRST_MAP = "lixrace/first-steps";

export const lixOnPage: PageKind<LixScene> = {
  name: "lix",
  runners: "lix",
  start: ["hatch", "hatches"],
  nuke: { name: "Nuke", done: "Nuked", help: "Press twice to give up: you can assign no more skills.", icon: "nuke" },
  keys: LIX_KEYS,
  switches: {
    edgeScrolling: "Scroll when the mouse is at an edge",
    preferQueuing: "Prefer to give a builder more bricks than to start another",
    avoidBattingFuses: "Prefer a batter whose fuse is not lit",
  },
  mouseHelp: "Pick a skill, then click one of your lix.",
  styleOf({ players, overtimeSeconds }) {
    if (players === 1) return "Puzzle";
    return overtimeSeconds === 0 ? "Race" : "Battle";
  },
  sketch: sketchLevel,
  async prepareScene(api, hash) {
    const art = await loadLevelArt(api, hash);
    return (host) => new LixScene(host, art);
  },
  Bar: SkillBar,
  describeMove: (action) => (action.type === "assign" ? `Give the marked lix the ${action.skill}.` : "Nuke."),
  NextStep,
};

function NextStep({ mapId, events, byTouch, exit }: Progress): JSX.Element {
  const given = events.flatMap((event) => (event.type === "assigned" ? [event.skill] : []));
  const isFirstMap = mapId === FIRST_MAP;
  const click = byTouch ? "tap" : "click";
  if (given.length === 0) {
    return (
      <p>
        <b>Pick a skill</b>
        {isFirstMap && " (start with the digger)"}, then {click} a lix of your color.
      </p>
    );
  }
  if (isFirstMap && !given.includes("digger")) {
    return (
      <p>
        That was the {given.at(-1)}. <b>Pick the digger</b>, then {click} a lix.
      </p>
    );
  }
  return (
    <p>
      <b>Lead them</b> to {exit}.{" "}
      {isFirstMap ? "A climber gets up a wall." : byTouch && "Hold a finger on a crowd to pick one out."}
    </p>
  );
}
