import type { ComponentChildren, JSX } from "preact";
import { COLOR_LOOKS } from "../theme.js";
import type { FrameLoop } from "./frame-loop.js";
import { Icon, Portrait } from "./icon.js";
import { describeCommand, type StageKind } from "./keys.js";
import { drawBadge } from "./paint.js";
import { PanelButton } from "./panel-button.js";

interface PanelProps {
  readonly loop: FrameLoop;
  readonly kind: StageKind;
}

/** The bar under the map: what both kinds of course have, around the controls of one kind. */
export function Panel({ loop, kind, children }: PanelProps & { readonly children: ComponentChildren }): JSX.Element {
  const { minimap, preferences } = loop;
  const soundIcon = preferences.isOn("muted") ? "muted" : "sound";
  return (
    <>
      {children}
      {loop.frame?.plays ? <NukeButton loop={loop} kind={kind} /> : <FollowChoice loop={loop} />}
      <div class="stage-minimap">
        <canvas ref={minimap.attach} aria-label="Minimap" onPointerDown={minimap.point} onPointerMove={minimap.point} />
      </div>
      <div class="stage-tools stage-view-tools">
        {(["zoomIn", "zoomOut", "home", "mute", "controls"] as const).map((command) => (
          <PanelButton
            key={command}
            name={describeCommand(kind, command)}
            cap={preferences.cap(kind, command)}
            pressed={command === "mute" ? preferences.isOn("muted") : undefined}
            onPress={() => loop.command(command)}
          >
            <Icon name={command === "mute" ? soundIcon : command} />
          </PanelButton>
        ))}
      </div>
    </>
  );
}

const NUKES = {
  lix: { name: "Nuke", done: "Nuked", help: "Press twice to give up: you can assign no more skills." },
  party: { name: "Resign", done: "Resigned", help: "Press twice to take your party out of the race." },
};

function NukeButton({ loop, kind }: PanelProps): JSX.Element {
  const { name, done, help } = NUKES[kind];
  const state = loop.nukeState;
  return (
    <PanelButton
      class="stage-nuke"
      name={name}
      help={help}
      cap={loop.preferences.cap(kind, "nuke")}
      pressed={state === "armed"}
      disabled={state === "pressed" || state === "unavailable"}
      onPress={() => loop.command("nuke")}
    >
      <Icon name={kind === "lix" ? "nuke" : "resign"} />
      <span class="stage-cap">{{ armed: "Again!", pressed: done, ready: name, unavailable: name }[state]}</span>
    </PanelButton>
  );
}

function FollowChoice({ loop }: Pick<PanelProps, "loop">): JSX.Element {
  const { course, team: followed } = loop.frame ?? {};
  return (
    <fieldset class="stage-tools" aria-label="Whom to follow">
      {course?.race.setup.teams.map(({ color }, team) => (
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
