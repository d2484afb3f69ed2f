import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Api } from "../../sdk/index.js";
import { kindOf } from "../kinds.js";
import { UNTIL_IT_WORKS, useLoaded } from "../ui/hooks.js";
import { type Point, wrap } from "./camera.js";
import type { MapKey } from "./content.js";
import { blankContext } from "./paint.js";
import { drawTags, layOutTags, type Sketch } from "./sketch.js";
import { type Context2D, Viewport } from "./viewport.js";

interface MapPreviewProps {
  readonly api: Api;
  readonly map: MapKey;
  /** How many colors are seated. */
  readonly colors: number;
}

/** A map with the letters of the starting positions on its hatches and exits. */
export function MapPreview({ api, map, colors }: MapPreviewProps): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const { value: sketch, error } = useLoaded(map.hash, () => kindOf(map).sketch(api, map.hash), UNTIL_IT_WORKS);
  useLayoutEffect(() => {
    const [room, target] = [frame.current, canvas.current];
    if (!sketch || !room || !target) return;
    const resizing = new ResizeObserver(() => paint(target, room, sketch, Math.max(1, colors)));
    resizing.observe(room);
    return () => resizing.disconnect();
  }, [sketch, colors]);
  const { width = 2, height = 1 } = sketch?.area ?? {};
  return (
    <div ref={frame} class="stage-preview" style={{ aspectRatio: `${width} / ${height}` }}>
      {sketch ? (
        <canvas ref={canvas} role="img" aria-label="The map, with its starts and exits" />
      ) : (
        <p class="stage-notice">{error !== undefined ? "The preview did not load." : "Loading the map…"}</p>
      )}
    </div>
  );
}

/** The canvas is as wide as the room, so that tags can reach past the sides of a narrow map. */
function paint(canvas: HTMLCanvasElement, room: HTMLElement, sketch: Sketch, colors: number): void {
  const { area } = sketch;
  const size = { width: room.clientWidth, height: room.clientHeight };
  const zoom = Math.min(size.width / area.width, size.height / area.height);
  if (zoom === 0) return;
  const scale = zoom * devicePixelRatio;
  const picture = blankContext(Math.ceil(area.width * scale), Math.ceil(area.height * scale));
  const left = Math.round((size.width - area.width * zoom) / 2);
  const locate = ({ x, y }: Point): Point => ({
    x: left + (area.torusX ? wrap(x, area.width) : x) * zoom,
    y: (area.torusY ? wrap(y, area.height) : y) * zoom,
  });
  const landmarks = sketch.draw(new Viewport(picture, area, scale, devicePixelRatio), colors);
  canvas.width = Math.round(size.width * devicePixelRatio);
  canvas.height = Math.round(size.height * devicePixelRatio);
  const ctx = canvas.getContext("2d") as Context2D;
  ctx.drawImage(picture.canvas, Math.round(left * devicePixelRatio), 0);
  ctx.scale(devicePixelRatio, devicePixelRatio);
  drawTags(
    ctx,
    layOutTags(
      landmarks.map((landmark) => ({ ...landmark, at: locate(landmark.at) })),
      size,
    ),
  );
}
