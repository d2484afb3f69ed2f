import {
  ArrowDownToLine,
  ArrowLeft,
  ArrowRight,
  ArrowUpDown,
  Bomb,
  Flag,
  Hourglass,
  Keyboard,
  LocateFixed,
  LogIn,
  LogOut,
  Redo,
  RotateCw,
  Sparkles,
  Sword,
  Volume2,
  VolumeX,
  ZoomIn,
  ZoomOut,
} from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Size } from "./camera.js";
import type { Context2D } from "./viewport.js";

const ICONS = {
  forceLeft: ArrowLeft,
  forceRight: ArrowRight,
  invert: ArrowUpDown,
  ruler: ArrowDownToLine,
  zoomIn: ZoomIn,
  zoomOut: ZoomOut,
  home: LocateFixed,
  sound: Volume2,
  muted: VolumeX,
  controls: Keyboard,
  nuke: Bomb,
  resign: Flag,
  attack: Sword,
  enter: LogIn,
  leave: LogOut,
  turn: RotateCw,
  teleport: Sparkles,
  blink: Redo,
  wait: Hourglass,
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { readonly name: IconName }): JSX.Element {
  const Picture = ICONS[name];
  return <Picture class="stage-icon" aria-hidden="true" />;
}

const PORTRAIT_RESOLUTION = 4;

/** A small picture that is drawn once. Give it a `key` that changes with what it shows. */
export function Portrait({ width, height, draw }: Size & { draw(ctx: Context2D): void }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const ctx = canvas.current?.getContext("2d") as Context2D;
    ctx.scale(PORTRAIT_RESOLUTION, PORTRAIT_RESOLUTION);
    draw(ctx);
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
