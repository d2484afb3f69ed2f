import type { JSX } from "preact";
import { CONTROL_MODES, type Command, type ControlMode } from "../../../sdk/index.js";
import type { BarProps } from "../../kinds.js";
import { Icon, type IconName, Portrait } from "../icon.js";
import type { KeyCommand } from "../keys.js";
import { placed } from "../paint.js";
import { PanelButton } from "../panel-button.js";
import { drawMember } from "./creatures.js";
import type { PartyScene, PartyStatus } from "./scene.js";

const MODES: Readonly<Record<ControlMode, readonly [name: string, help: string]>> = {
  follow: ["Follow", "In rooms and combats, the leader acts and the others follow. A portal needs this mode."],
  solo: ["Solo", "One member acts, and the others wait."],
  "round-robin": ["In turn", "The members act in turn."],
};

const ACTIONS: readonly (readonly [
  key: KeyCommand & IconName,
  name: string,
  help: string,
  verbs: Command["verb"][],
])[] = [
  ["attack", "Attack", "Strikes an enemy on the next tile. Walking into one does, too.", ["attack"]],
  ["enter", "Enter", "Takes the portal, town or vehicle on this tile.", ["enter", "board"]],
  ["leave", "Leave", "Leaves the vehicle on this tile.", ["leave-vehicle"]],
  ["turn", "Turn", "Turns the vehicle clockwise.", ["turn"]],
  ["wait", "Wait", "Lets the enemies and followers move.", ["wait"]],
  ["blink", "Blink", "Takes one member to any free tile of a dungeon room.", ["blink"]],
];

type PartProps = BarProps<PartyScene> & { readonly status: PartyStatus };

export function PartyBar(props: BarProps<PartyScene>): JSX.Element | null {
  const { scene, plays, cap } = props;
  const { status } = scene;
  if (!status) return null;
  return (
    <>
      <Members {...props} status={status} />
      <fieldset class="stage-modes" aria-label="Control mode">
        {CONTROL_MODES.map((mode) => (
          <PanelButton
            key={mode}
            name={MODES[mode][0]}
            help={MODES[mode][1]}
            cap={cap("mode")}
            pressed={mode === status.mode}
            disabled={!plays}
            onPress={() => scene.order({ verb: "mode", mode })}
          >
            {MODES[mode][0]}
          </PanelButton>
        ))}
      </fieldset>
      {plays && <Actions {...props} status={status} />}
    </>
  );
}

function Members({ scene, color, plays, cap, status }: PartProps): JSX.Element {
  return (
    <fieldset class="stage-members" aria-label="Members">
      {status.members.map(({ name, hp, hpMax, damage, blinks }, member) => (
        <PanelButton
          key={member}
          class={hp === 0 ? "stage-spent" : undefined}
          name={name}
          detail={`${hp} of ${hpMax} hit points`}
          help={`Deals ${damage} damage.${blinks > 0 ? ` Blinks left: ${blinks}.` : ""}`}
          cap={cap("member")}
          pressed={member === status.actor}
          disabled={!plays || hp === 0}
          onPress={() => scene.choose(member)}
        >
          <span class="stage-cap stage-member">{name}</span>{" "}
          <span class="stage-vitals">
            <Portrait
              key={color}
              width={18}
              height={25}
              draw={(ctx) => placed(ctx, 9, 24.5, 0, 1, () => drawMember(ctx, color, name, member))}
            />
            {hp}
          </span>
          <meter min={0} max={hpMax} low={hpMax / 3} optimum={hpMax} value={hp} />
        </PanelButton>
      ))}
    </fieldset>
  );
}

function Actions({ scene, cap, status }: PartProps): JSX.Element {
  const anyBlinks = status.members.some(({ blinks }) => blinks > 0);
  return (
    <fieldset class="stage-actions" aria-label="Actions">
      {ACTIONS.filter(([key]) => key !== "blink" || anyBlinks).map(([key, name, help, verbs]) => (
        <PanelButton
          key={key}
          class={verbs.some((verb) => status.verbs.includes(verb)) ? undefined : "stage-spent"}
          {...{ name, help }}
          cap={cap(key)}
          pressed={key === "blink" ? status.aimsBlink : undefined}
          onPress={() => scene.command(key)}
        >
          <Icon name={key} />
          <span class="stage-name">{name}</span>
          <span class="stage-cap stage-key" data-cap={cap(key)} />
        </PanelButton>
      ))}
      {status.teleports.map(({ name, usesLeft }) => (
        <PanelButton
          key={name}
          class={usesLeft > 0 && status.verbs.includes("teleport") ? undefined : "stage-spent"}
          name={`Teleport: ${name}`}
          detail={`${usesLeft} left`}
          help="Takes the whole party to a fixed place."
          cap={cap("teleport")}
          onPress={() => scene.order({ verb: "teleport", name })}
        >
          <Icon name="teleport" />
          <span class="stage-name">{name}</span> <span class="stage-cap">{usesLeft} left</span>
        </PanelButton>
      ))}
    </fieldset>
  );
}
