import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Api } from "../../sdk/index.js";
import type { MapKey } from "./content.js";
import { Lens, type Pen } from "./lens.js";
import { sketchLevel } from "./lix/sketch.js";
import { sketchWorld } from "./party/sketch.js";
import { drawLandmark, type Sketch } from "./sketch.js";
import { useLoading } from "./use-loading.js";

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
  const { value: sketch, hasFailed } = useLoading(map.hash, () =>
    (map.kind === "party" ? sketchWorld : sketchLevel)(api, map.hash),
  );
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
        <p class="stage-notice">{hasFailed ? "The preview did not load." : "Loading the map…"}</p>
      )}
    </div>
  );
}

function paint(canvas: HTMLCanvasElement, room: HTMLElement, sketch: Sketch, colors: number): void {
  const { area } = sketch;
  const scale = Math.min(room.clientWidth / area.width, room.clientHeight / area.height) * devicePixelRatio;
  if (scale === 0) return;
  canvas.width = Math.ceil(area.width * scale);
  canvas.height = Math.ceil(area.height * scale);
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  const lens = new Lens(canvas.getContext("2d") as Pen, area, scale, devicePixelRatio);
  for (const landmark of sketch.draw(lens, colors)) drawLandmark(lens, landmark);
}
