import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Size } from "./camera.js";
import type { Pen } from "./lens.js";

/** Strokes in a square of 16. */
const ICONS = {
  forceLeft: "M13 8H3M7 4L3 8L7 12",
  forceRight: "M3 8H13M9 4L13 8L9 12",
  invert: "M5 13V3M2 6L5 3L8 6M11 3V13M8 10L11 13L14 10",
  ruler: "M3 2H13M3 14H13M8 4V11M5.5 9L8 11.5L10.5 9",
  zoomIn: "M3 8H13M8 3V13",
  zoomOut: "M3 8H13",
  home: "M2 8L8 2.5L14 8M4 7V13.5H12V7",
  sound: "M2 6H4.5L8 3V13L4.5 10H2ZM10.5 6Q12 8 10.5 10M12.5 4Q15.5 8 12.5 12",
  muted: "M2 6H4.5L8 3V13L4.5 10H2ZM11 6L14.5 10M14.5 6L11 10",
  controls: "M1.5 4H14.5V12.5H1.5ZM4.5 7H4.6M8 7H8.1M11.5 7H11.6M5 10H11",
  nuke: "M7 5A4.7 4.7 0 1 0 7.01 5M10 6L12 3.5M13.5 1V2M14.5 4H15M11 1.5L11.2 1.7",
  resign: "M3.5 15V2M3.5 2.5Q6 1 8.5 2.5T13.5 2.5V9Q11 10.5 8.5 9T3.5 9",
  attack: "M13.5 2.5L13 6L7 11L5 9L10 3ZM3.5 8L8 12.5M5.5 10.5L2.5 13.5",
  enter: "M8 2.5H13V13.5H8M2 8H9.5M7 5.5L9.5 8L7 10.5",
  leave: "M8 2.5H3V13.5H8M6.5 8H14M11.5 5.5L14 8L11.5 10.5",
  turn: "M13 8A5 5 0 1 1 11 4M11.5 1.5V4.5H8.5",
  teleport: "M8 1.5L9.7 6.3L14.5 8L9.7 9.7L8 14.5L6.3 9.7L1.5 8L6.3 6.3Z",
  blink: "M2 13Q5 1 12.5 9M13.5 5.5L13 9.5L9 9.5",
  wait: "M4 2H12M4 14H12M5 2C5 8 11 8 11 14M11 2C11 8 5 8 5 14",
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { readonly name: IconName }): JSX.Element {
  return (
    <svg class="stage-icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

const PORTRAIT_RESOLUTION = 4;

/** A small picture that is drawn once. Give it a `key` that changes with what it shows. */
export function Portrait({ width, height, draw }: Size & { draw(pen: Pen): void }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d") as Pen;
    pen.scale(PORTRAIT_RESOLUTION, PORTRAIT_RESOLUTION);
    draw(pen);
  }, []);
  return (
    <canvas
      ref={canvas}
      class="stage-portrait"
      width={width * PORTRAIT_RESOLUTION}
      height={height * PORTRAIT_RESOLUTION}
    />
  );
}
