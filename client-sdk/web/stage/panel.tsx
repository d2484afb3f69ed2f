import type { ComponentChildren, JSX } from "preact";
import { COLOR_LOOKS } from "../theme.js";
import type { Director } from "./director.js";
import { Icon, Portrait } from "./icon.js";
import { describeCommand, type StageKind } from "./keys.js";
import { drawBadge } from "./paint.js";
import { Tool } from "./tool.js";

interface PanelProps {
  readonly director: Director;
  readonly kind: StageKind;
}

/** The bar under the map: what both kinds of course have, around the controls of one kind. */
export function Panel({
  director,
  kind,
  children,
}: PanelProps & { readonly children: ComponentChildren }): JSX.Element {
  const { minimap, preferences } = director;
  const soundIcon = preferences.isOn("muted") ? "muted" : "sound";
  return (
    <>
      {children}
      {director.moment?.plays ? <NukeButton director={director} kind={kind} /> : <FollowChoice director={director} />}
      <div class="stage-minimap">
        <canvas ref={minimap.attach} aria-label="Minimap" onPointerDown={minimap.point} onPointerMove={minimap.point} />
      </div>
      <div class="stage-tools stage-view-tools">
        {(["zoomIn", "zoomOut", "home", "mute", "controls"] as const).map((command) => (
          <Tool
            key={command}
            name={describeCommand(kind, command)}
            cap={preferences.cap(kind, command)}
            pressed={command === "mute" ? preferences.isOn("muted") : undefined}
            onPress={() => director.command(command)}
          >
            <Icon name={command === "mute" ? soundIcon : command} />
          </Tool>
        ))}
      </div>
    </>
  );
}

const NUKES = {
  lix: { name: "Nuke", done: "Nuked", help: "Press twice to give up: you can assign no more skills." },
  party: { name: "Resign", done: "Resigned", help: "Press twice to take your party out of the race." },
};

function NukeButton({ director, kind }: PanelProps): JSX.Element {
  const { name, done, help } = NUKES[kind];
  const state = director.nukeState;
  return (
    <Tool
      class="stage-nuke"
      name={name}
      help={help}
      cap={director.preferences.cap(kind, "nuke")}
      pressed={state === "armed"}
      disabled={state === "pressed" || state === "unavailable"}
      onPress={() => director.command("nuke")}
    >
      <Icon name={kind === "lix" ? "nuke" : "resign"} />
      <span class="stage-cap">{{ armed: "Again!", pressed: done, ready: name, unavailable: name }[state]}</span>
    </Tool>
  );
}

function FollowChoice({ director }: Pick<PanelProps, "director">): JSX.Element {
  const { course, team: followed } = director.moment ?? {};
  return (
    <fieldset class="stage-tools" aria-label="Whom to follow">
      {course?.race.setup.teams.map(({ color }, team) => (
        <Tool
          key={color}
          name={`Follow ${COLOR_LOOKS[color].label}`}
          pressed={team === followed}
          onPress={() => director.follow(color)}
        >
          <Portrait width={14} height={14} draw={(pen) => drawBadge(pen, color, 7, 6, 10)} />
        </Tool>
      ))}
    </fieldset>
  );
}
