import type { JSX } from "preact";
import { type Color, INFINITE, type Skill } from "../../../sdk/index.js";
import type { BarProps } from "../../kinds.js";
import { capitalized } from "../../words.js";
import { Icon, Portrait } from "../icon.js";
import { describeCommand, LIX_KEYS } from "../keys.js";
import { PanelButton } from "../panel-button.js";
import type { Context2D } from "../viewport.js";
import { MODIFIERS, PANEL_SLOTS } from "./controls.js";
import { drawFigure } from "./figure.js";
import { ANIMATIONS } from "./poses.js";
import type { LixScene } from "./scene.js";
import { SKILL_CARDS } from "./skill-cards.js";

const MODIFIER_LABELS = { forceLeft: "Left", forceRight: "Right", invert: "Invert", ruler: "Fall" };

function drawSkill(ctx: Context2D, skill: Skill, color: Color): void {
  const { frame } = SKILL_CARDS[skill];
  ctx.translate(skill === "climber" ? 17 : 14, 25);
  if (skill === "floater") ctx.scale(0.85, 0.85);
  if (skill === "climber") {
    ctx.fillStyle = "#8d7b68";
    ctx.fillRect(2, -23, 5, 24);
  }
  drawFigure(ctx, ANIMATIONS[skill][1](frame), { color, canRun: skill === "runner", canClimb: skill === "climber" });
}

export function SkillBar({ scene, color, plays, cap, changed }: BarProps<LixScene>): JSX.Element {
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
              help={SKILL_CARDS[skill].help}
              cap={cap(slot)}
              pressed={plays && status.slot === slot}
              disabled={!plays}
              onPress={() => controls.command(slot)}
            >
              <Portrait key={`${skill} ${color}`} width={28} height={27} draw={(ctx) => drawSkill(ctx, skill, color)} />
              <span class="stage-name">{name}</span>{" "}
              <span class="stage-count">{usesLeft === INFINITE ? "∞" : usesLeft}</span>
              {plays && <span class="stage-cap" data-cap={cap(slot)} />}
            </PanelButton>
          );
        })}
      </fieldset>
      <div class="stage-tools">
        {MODIFIERS.filter((modifier) => plays || modifier === "ruler").map((modifier) => (
          <PanelButton
            key={modifier}
            name={describeCommand(LIX_KEYS, modifier).replace(" (hold)", "")}
            help={modifier === "invert" ? "In a crowd, picks an idle lix, not a working one." : undefined}
            cap={cap(modifier)}
            pressed={status.modifiers.includes(modifier)}
            onPress={() => {
              controls.toggle(modifier);
              changed();
            }}
          >
            <Icon name={modifier} />
            <span class="stage-label">{MODIFIER_LABELS[modifier]}</span>
          </PanelButton>
        ))}
      </div>
    </>
  );
}
