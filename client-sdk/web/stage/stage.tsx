import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Api } from "../../sdk/index.js";
import { useRefresh } from "../cell.js";
import { UNTIL_IT_WORKS, useLatest, useLoaded } from "../ui/hooks.js";
import type { MapKey } from "./content.js";
import { ControlsDialog } from "./controls-dialog.js";
import { Director, type Script } from "./director.js";
import { loadLevelArt } from "./lix/art.js";
import { LixScene } from "./lix/scene.js";
import { SkillBar } from "./lix/skill-bar.js";
import type { EventFeed } from "./match-events.js";
import { Panel } from "./panel.js";
import { PartyBar } from "./party/party-bar.js";
import { PartyScene } from "./party/scene.js";
import type { Scene, SceneHost } from "./scene.js";

interface StageProps extends Script {
  readonly api: Api;
  readonly map: MapKey;
  /** For sounds, effects and a party's messages. */
  readonly events?: EventFeed;
  /** Lie over the course, and never over the panel. */
  readonly children?: ComponentChildren;
}

/** Browser tests find things on the screen through this property of the canvas. */
type StageCanvas = HTMLCanvasElement & { director?: Director };

async function prepareScene(api: Api, { kind, hash }: MapKey): Promise<(host: SceneHost) => Scene> {
  if (kind === "party") return (host) => new PartyScene(host);
  const art = await loadLevelArt(api, hash);
  return (host) => new LixScene(host, art);
}

/** A course with its controls, for a match, a replay or a playtest. It fills its parent. */
export function Stage(props: StageProps): JSX.Element {
  const { api, map, events, countdown } = props;
  const latest = useLatest(props);
  const canvas = useRef<StageCanvas>(null);
  const [director, setDirector] = useState<Director>();
  const refresh = useRefresh();
  const { value: createScene, error } = useLoaded(map.hash, () => prepareScene(api, map), UNTIL_IT_WORKS);

  useLayoutEffect(() => {
    const element = canvas.current as StageCanvas;
    const created = new Director(element, () => latest.current, refresh);
    element.director = created;
    setDirector(created);
    if (!document.activeElement?.matches("input, textarea")) element.focus({ preventScroll: true });
    return () => created.close();
  }, []);
  useLayoutEffect(() => director?.show(createScene?.(director)), [director, createScene]);
  useLayoutEffect(() => director?.count(countdown), [director, countdown]);
  useEffect(() => director && events?.((event) => director.notice(event)), [director, events]);

  return (
    <div class="stage">
      <div class="stage-field">
        <canvas ref={canvas} tabIndex={0} aria-label="The course. Escape goes to its buttons." />
        {!createScene && (
          <p class="stage-notice" role="status">
            {error !== undefined ? "The map's pictures did not load. Trying again…" : "Loading the map…"}
          </p>
        )}
        {countdown ? (
          <p key={countdown} class="stage-countdown" role="timer">
            {countdown}
          </p>
        ) : null}
        {props.children}
      </div>
      <div class="stage-panel">{director?.scene && <Controls director={director} scene={director.scene} />}</div>
    </div>
  );
}

function Controls({ director, scene }: { readonly director: Director; readonly scene: Scene }): JSX.Element {
  const { course, team = 0, plays = false } = director.moment ?? {};
  const { preferences } = director;
  const shared = { color: course?.race.setup.teams[team].color ?? "garden", plays, preferences };
  return (
    <>
      <Panel director={director} kind={scene.kind}>
        {scene instanceof LixScene && <SkillBar scene={scene} {...shared} changed={() => director.refresh()} />}
        {scene instanceof PartyScene && <PartyBar scene={scene} {...shared} />}
      </Panel>
      {director.showsControls && (
        <ControlsDialog kind={scene.kind} preferences={preferences} onClose={() => director.command("controls")} />
      )}
    </>
  );
}
