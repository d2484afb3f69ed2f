import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { isCompact, isTouchScreen } from "../hud/device.js";
import { kindOf, type PageKind } from "../kinds.js";
import { COLOR_LOOKS } from "../theme.js";
import { ControlsDialog } from "./controls-dialog.js";
import type { FrameLoop } from "./frame-loop.js";
import { Icon, Portrait } from "./icon.js";
import { describeCommand } from "./keys.js";
import { drawBadge } from "./paint.js";
import { PanelButton } from "./panel-button.js";
import type { Scene } from "./scene.js";
import { useKeyCaps } from "./screen-keys.js";

interface PartProps {
  readonly loop: FrameLoop;
  readonly kind: PageKind;
}

/** The bar beside the map: what every kind of course has, around the controls of one kind. */
export function Panel({ loop }: { readonly loop: FrameLoop | undefined }): JSX.Element {
  const plays = loop?.frame?.plays ?? false;
  return (
    <div class={plays ? "stage-panel" : "stage-panel watching"}>
      {loop?.scene && <Contents loop={loop} scene={loop.scene} />}
    </div>
  );
}

function Contents({ loop, scene }: { readonly loop: FrameLoop; readonly scene: Scene }): JSX.Element {
  const kind = kindOf(scene);
  const { course, team = 0, plays = false } = loop.frame ?? {};
  const { minimap, preferences } = loop;
  const color = course?.race.setup.teams[team].color ?? "garden";
  const cap = useKeyCaps(kind);
  const hasMinimap = !useStore(isCompact);
  return (
    <>
      <kind.Bar {...{ scene, color, plays, cap }} changed={() => loop.refresh()} />
      {plays ? <NukeButton loop={loop} kind={kind} /> : <FollowChoice loop={loop} />}
      {hasMinimap && (
        <div class="stage-minimap">
          <canvas
            ref={minimap.attach}
            role="img"
            aria-label="Minimap"
            onPointerDown={minimap.point}
            onPointerMove={minimap.point}
          />
        </div>
      )}
      <ViewButtons loop={loop} kind={kind} />
      {loop.showsControls && (
        <ControlsDialog kind={kind} preferences={preferences} onClose={() => loop.command("controls")} />
      )}
    </>
  );
}

/** On a phone a player zooms by a pinch, and finds the sound in the menu. A view that follows needs no Find. */
function ViewButtons({ loop, kind }: PartProps): JSX.Element {
  const cap = useKeyCaps(kind);
  const [isSmall, hasKeys] = [useStore(isCompact), !useStore(isTouchScreen)];
  const isMuted = loop.preferences.isOn("muted");
  const commands = [
    ...(isSmall && loop.frame?.plays ? [] : (["zoomIn", "zoomOut"] as const)),
    ...(isSmall && !loop.scene?.scrollsFreely ? [] : (["home"] as const)),
    ...(isSmall ? [] : (["mute"] as const)),
    ...(isSmall || !hasKeys ? [] : (["controls"] as const)),
  ];
  return (
    <div class="stage-tools stage-view-tools">
      {commands.map((command) => (
        <PanelButton
          key={command}
          name={describeCommand(kind.keys, command)}
          cap={cap(command)}
          pressed={command === "mute" ? isMuted : undefined}
          onPress={() => loop.command(command)}
        >
          <Icon name={command === "mute" ? (isMuted ? "muted" : "sound") : command} />
          {command === "home" && <span class="stage-label">Find</span>}
        </PanelButton>
      ))}
    </div>
  );
}

function NukeButton({ loop, kind }: PartProps): JSX.Element {
  const { name, done, help, icon } = kind.nuke;
  const state = loop.nukeState;
  const cap = useKeyCaps(kind);
  const label = { armed: "Again!", pressed: done, ready: name, unavailable: name }[state];
  return (
    <PanelButton
      class="stage-nuke"
      name={label}
      help={help}
      cap={cap("nuke")}
      pressed={state === "armed"}
      disabled={state === "pressed" || state === "unavailable"}
      onPress={() => loop.command("nuke")}
    >
      <Icon name={icon} />
      <span class="stage-name">{label}</span>
    </PanelButton>
  );
}

function FollowChoice({ loop }: Pick<PartProps, "loop">): JSX.Element | null {
  const { course, team: followed } = loop.frame ?? {};
  const teams = course?.race.setup.teams ?? [];
  if (teams.length < 2) return null;
  return (
    <fieldset class="stage-tools" aria-label="Whom to follow">
      {teams.map(({ color }, team) => (
        <PanelButton
          key={color}
          name={`Follow ${COLOR_LOOKS[color].label}`}
          pressed={team === followed}
          onPress={() => loop.follow(color)}
        >
          <Portrait width={14} height={14} draw={(ctx) => drawBadge(ctx, color, 7, 6, 10)} />
        </PanelButton>
      ))}
    </fieldset>
  );
}
