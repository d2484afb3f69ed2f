import type { JSX } from "preact";
import { type Color, INFINITE, type Skill } from "../../../sdk/index.js";
import { capitalized } from "../../words.js";
import { Icon, Portrait } from "../icon.js";
import { describeCommand } from "../keys.js";
import { PanelButton } from "../panel-button.js";
import type { Preferences } from "../preferences.js";
import type { Context2D } from "../viewport.js";
import { MODIFIERS, PANEL_SLOTS } from "./controls.js";
import { drawFigure } from "./figure.js";
import { ANIMATIONS } from "./poses.js";
import type { LixScene } from "./scene.js";

/** For each skill, the frame that shows it best, and what it does. */
const SKILL_CARDS: Readonly<Record<Skill, readonly [frame: number, help: string]>> = {
  walker: [5, "Turns a lix around, or stops its work."],
  jumper: [4, "Jumps once. A runner jumps farther."],
  runner: [2, "Runs at twice the speed from now on."],
  climber: [8, "Climbs every wall from now on."],
  floater: [9, "Survives any fall from now on."],
  batter: [1, "Knocks the lix in front of it through the air."],
  imploder: [0, "Gives up a lix to make a hole."],
  exploder: [0, "Gives up a lix to make a hole and fling all others near it."],
  blocker: [4, "Stands still and turns other lix back. Walker frees it."],
  cuber: [5, "Turns a lix into a block of earth."],
  builder: [4, "Builds a stair of 12 bricks. Click again for 12 more."],
  platformer: [17, "Lays a level bridge of 12 planks. Click again for 12 more."],
  basher: [6, "Tunnels straight ahead, but not through steel."],
  miner: [13, "Tunnels down at a slant, but not through steel."],
  digger: [13, "Digs straight down, but not through steel."],
};

function drawSkill(ctx: Context2D, skill: Skill, color: Color): void {
  const [frame] = SKILL_CARDS[skill];
  ctx.translate(skill === "climber" ? 17 : 14, 25);
  if (skill === "floater") ctx.scale(0.85, 0.85);
  if (skill === "climber") {
    ctx.fillStyle = "#8d7b68";
    ctx.fillRect(2, -23, 5, 24);
  }
  drawFigure(ctx, ANIMATIONS[skill][1](frame), { color, canRun: skill === "runner", canClimb: skill === "climber" });
}

interface SkillBarProps {
  readonly scene: LixScene;
  readonly color: Color;
  readonly plays: boolean;
  readonly preferences: Preferences;
  changed(): void;
}

export function SkillBar({ scene, color, plays, preferences, changed }: SkillBarProps): JSX.Element {
  const { controls, status } = scene;
  return (
    <>
      <fieldset class="stage-skills" aria-label="Skills">
        {PANEL_SLOTS.map((slot, index) => {
          const [skill, usesLeft] = [controls.skillIn(slot), status.usesLeft[index]];
          const name = capitalized(skill);
          return (
            <PanelButton
              key={slot}
              class={`stage-skill${usesLeft === 0 ? " stage-spent" : ""}`}
              name={name}
              detail={usesLeft === INFINITE ? "unlimited" : `${usesLeft} left`}
              help={SKILL_CARDS[skill][1]}
              cap={preferences.cap("lix", slot)}
              pressed={plays && status.slot === slot}
              disabled={!plays}
              onPress={() => controls.command(slot)}
            >
              <span class="stage-count">{usesLeft === INFINITE ? "∞" : usesLeft}</span>
              <Portrait key={`${skill} ${color}`} width={28} height={27} draw={(ctx) => drawSkill(ctx, skill, color)} />
              <span class="stage-name">{name}</span>
              {plays && <span class="stage-cap">{preferences.cap("lix", slot)}</span>}
            </PanelButton>
          );
        })}
      </fieldset>
      <div class="stage-tools">
        {MODIFIERS.filter((modifier) => plays || modifier === "ruler").map((modifier) => (
          <PanelButton
            key={modifier}
            name={describeCommand("lix", modifier).replace(" (hold)", "")}
            help={modifier === "invert" ? "In a crowd, picks an idle lix, not a working one." : undefined}
            cap={preferences.cap("lix", modifier)}
            pressed={status.modifiers.includes(modifier)}
            onPress={() => {
              controls.toggle(modifier);
              changed();
            }}
          >
            <Icon name={modifier} />
          </PanelButton>
        ))}
      </div>
    </>
  );
}
