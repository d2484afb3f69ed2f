import { useStore } from "@nanostores/preact";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Api } from "../../sdk/index.js";
import { isTouchScreen } from "../hud/device.js";
import { kindOf } from "../kinds.js";
import { UNTIL_IT_WORKS, useLatest, useLoaded, useRefresh } from "../ui/hooks.js";
import type { MapKey } from "./content.js";
import { FrameLoop, type FrameSource } from "./frame-loop.js";
import type { EventFeed } from "./match-events.js";
import { Panel } from "./panel.js";

interface StageProps extends FrameSource {
  readonly api: Api;
  readonly map: MapKey;
  /** For sounds, effects and a party's messages. */
  readonly events?: EventFeed;
  /** Stands above the course, and covers none of it. */
  readonly banner?: ComponentChildren;
  /** Lie over the course, and never over the panel. */
  readonly children?: ComponentChildren;
}

/** Browser tests find things on the screen through this property of the canvas. */
type StageCanvas = HTMLCanvasElement & { frameLoop?: FrameLoop };

/** A course with its controls, for a match, a replay or a playtest. It fills its parent. */
export function Stage(props: StageProps): JSX.Element {
  const { api, map, events, countdown } = props;
  const latest = useLatest(props);
  const canvas = useRef<StageCanvas>(null);
  const [loop, setLoop] = useState<FrameLoop>();
  const refresh = useRefresh();
  const label = useStore(isTouchScreen) ? "The course" : "The course. Escape goes to its buttons.";
  const { value: createScene, error } = useLoaded(
    map.hash,
    () => kindOf(map).prepareScene(api, map.hash),
    UNTIL_IT_WORKS,
  );

  useLayoutEffect(() => {
    const element = canvas.current as StageCanvas;
    const created = new FrameLoop(element, () => latest.current, refresh);
    element.frameLoop = created;
    setLoop(created);
    if (!document.activeElement?.matches("input, textarea")) element.focus({ preventScroll: true });
    return () => created.close();
  }, []);
  useLayoutEffect(() => loop?.show(createScene?.(loop)), [loop, createScene]);
  useLayoutEffect(() => loop?.count(countdown), [loop, countdown]);
  useEffect(() => loop && events?.((event) => loop.notice(event)), [loop, events]);

  const message = loop?.scene?.message;
  return (
    <div class="stage">
      {props.banner}
      <div class="stage-field">
        <canvas ref={canvas} tabIndex={0} aria-label={label} />
        {!createScene && (
          <p class="stage-notice" role="status">
            {error !== undefined ? "The map's pictures did not load. Trying again…" : "Loading the map…"}
          </p>
        )}
        {countdown ? (
          <p key={countdown} class="stage-countdown" role="timer" data-overlay>
            {countdown}
          </p>
        ) : null}
        <div class="stage-messages" role="status" data-overlay>
          {message && (
            <p key={message.shownAt} class={message.isRefusal ? "stage-refusal" : undefined}>
              {message.text}
            </p>
          )}
        </div>
        {props.children}
      </div>
      <Panel loop={loop} />
    </div>
  );
}
