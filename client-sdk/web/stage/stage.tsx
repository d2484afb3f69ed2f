import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Api } from "../../sdk/index.js";
import { useRefresh } from "../cell.js";
import { UNTIL_IT_WORKS, useLatest, useLoaded } from "../ui/hooks.js";
import type { MapKey } from "./content.js";
import { ControlsDialog } from "./controls-dialog.js";
import { FrameLoop, type FrameSource } from "./frame-loop.js";
import { loadLevelArt } from "./lix/art.js";
import { LixScene } from "./lix/scene.js";
import { SkillBar } from "./lix/skill-bar.js";
import type { EventFeed } from "./match-events.js";
import { Panel } from "./panel.js";
import { PartyBar } from "./party/party-bar.js";
import { PartyScene } from "./party/scene.js";
import type { Scene, SceneHost } from "./scene.js";

interface StageProps extends FrameSource {
  readonly api: Api;
  readonly map: MapKey;
  /** For sounds, effects and a party's messages. */
  readonly events?: EventFeed;
  /** Lie over the course, and never over the panel. */
  readonly children?: ComponentChildren;
}

/** Browser tests find things on the screen through this property of the canvas. */
type StageCanvas = HTMLCanvasElement & { loop?: FrameLoop };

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
  const [loop, setLoop] = useState<FrameLoop>();
  const refresh = useRefresh();
  const { value: createScene, error } = useLoaded(map.hash, () => prepareScene(api, map), UNTIL_IT_WORKS);

  useLayoutEffect(() => {
    const element = canvas.current as StageCanvas;
    const created = new FrameLoop(element, () => latest.current, refresh);
    element.loop = created;
    setLoop(created);
    if (!document.activeElement?.matches("input, textarea")) element.focus({ preventScroll: true });
    return () => created.close();
  }, []);
  useLayoutEffect(() => loop?.show(createScene?.(loop)), [loop, createScene]);
  useLayoutEffect(() => loop?.count(countdown), [loop, countdown]);
  useEffect(() => loop && events?.((event) => loop.notice(event)), [loop, events]);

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
      <div class="stage-panel">{loop?.scene && <Controls loop={loop} scene={loop.scene} />}</div>
    </div>
  );
}

function Controls({ loop, scene }: { readonly loop: FrameLoop; readonly scene: Scene }): JSX.Element {
  const { course, team = 0, plays = false } = loop.frame ?? {};
  const { preferences } = loop;
  const shared = { color: course?.race.setup.teams[team].color ?? "garden", plays, preferences };
  return (
    <>
      <Panel loop={loop} kind={scene.kind}>
        {scene instanceof LixScene && <SkillBar scene={scene} {...shared} changed={() => loop.refresh()} />}
        {scene instanceof PartyScene && <PartyBar scene={scene} {...shared} />}
      </Panel>
      {loop.showsControls && (
        <ControlsDialog kind={scene.kind} preferences={preferences} onClose={() => loop.command("controls")} />
      )}
    </>
  );
}
