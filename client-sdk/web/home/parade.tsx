import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { PLAYER_COLORS, TICKS_PER_SECOND } from "../../sdk/index.js";
import { drawFigure } from "../stage/lix/figure.js";
import { ANIMATIONS } from "../stage/lix/poses.js";

type Context2d = CanvasRenderingContext2D;

/** The picture is this many map pixels high, and as wide as the window makes it. */
const HEIGHT = 104;
const OFFSTAGE = 20;
const RUNNER_COUNT = 13;

const groundAt = (x: number): number => 93 + 2.5 * Math.sin(x / 47) + 1.5 * Math.sin(x / 19 + 2);

function fillBelow(context: Context2d, width: number, color: string, heightAt: (x: number) => number): void {
  context.beginPath();
  context.moveTo(0, HEIGHT);
  for (let x = 0; x < width + 4; x += 4) context.lineTo(x, heightAt(x));
  context.lineTo(width + 4, HEIGHT);
  context.fillStyle = color;
  context.fill();
}

function drawLandscape(context: Context2d, width: number): void {
  context.fillStyle = "#f6efe2";
  for (let star = 0; star < width / 9; star++) {
    context.globalAlpha = 0.2 + (star % 5) * 0.12;
    context.fillRect((star * 97.3) % width, (star * star * 7.7) % 58, 0.7, 0.7);
  }
  context.globalAlpha = 1;
  fillBelow(context, width, "#4a3068", (x) => 68 + 9 * Math.sin(x / 33) + 5 * Math.sin(x / 14 + 1));
  fillBelow(context, width, "#33244f", (x) => 80 + 6 * Math.sin(x / 41 + 3) + 2 * Math.sin(x / 12));
  fillBelow(context, width, "#52cf55", groundAt);
  fillBelow(context, width, "#2c8a4b", (x) => groundAt(x) + 1.6);
  fillBelow(context, width, "#14101f", (x) => groundAt(x) + 4 + Math.sin(x * 0.8));
}

function drawFlag(context: Context2d, x: number, tick: number): void {
  const top = groundAt(x) - 46;
  context.fillStyle = "#c5c9d4";
  context.fillRect(x - 0.6, top - 1, 1.2, 47);
  for (let column = 0; column < 6; column++) {
    const wave = Math.sin(tick / 3 - column * 0.9) * column * 0.3;
    for (let row = 0; row < 4; row++) {
      context.fillStyle = (column + row) % 2 === 0 ? "#f6efe2" : "#14101f";
      context.fillRect(x + 0.6 + column * 3.5, top + row * 3.5 + wave, 3.6, 3.6);
    }
  }
}

/** Every third one runs, and every fourth floats down from the sky before it sets out. */
function drawRunner(context: Context2d, width: number, number: number, tick: number): void {
  const canRun = number % 3 === 1;
  const pace = canRun ? 3 : 1.4 + (number % 4) * 0.1;
  const lap = width + 2 * OFFSTAGE;
  const way = ((number * lap * 0.382 + tick * pace) % lap) - OFFSTAGE;
  const landing = number % 4 === 2 ? width * (0.06 + number * 0.016) + 30 : -OFFSTAGE;
  const drop = Math.max(0, (landing - way) / (landing + OFFSTAGE || 1)) * (HEIGHT + OFFSTAGE);
  const x = Math.max(way, landing);
  const [activity, frame] =
    drop > 0
      ? (["floater", 10 + (tick % 8)] as const)
      : canRun
        ? (["runner", tick % 6] as const)
        : (["walker", 3 + ((tick + number) % 8)] as const);
  context.save();
  context.translate(x, groundAt(x) - drop + 0.5);
  drawFigure(context, ANIMATIONS[activity][1](frame), { color: PLAYER_COLORS[number % PLAYER_COLORS.length], canRun });
  context.restore();
}

function paint(canvas: HTMLCanvasElement, tick: number): void {
  const context = canvas.getContext("2d") as Context2d;
  const [across, down] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (down === 0) return;
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const scale = down / HEIGHT;
  const width = across / scale;
  context.setTransform(scale, 0, 0, scale, 0, 0);
  context.clearRect(0, 0, width, HEIGHT);
  drawLandscape(context, width);
  drawFlag(context, width * 0.86, tick);
  for (let number = 0; number < RUNNER_COUNT; number++) drawRunner(context, width, number, tick);
}

/** Lix of every color on their way past a finish flag. */
export function Parade(): JSX.Element {
  const element = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const canvas = element.current as HTMLCanvasElement;
    const calm = matchMedia("(prefers-reduced-motion: reduce)");
    let tick = 0;
    const resizing = new ResizeObserver(() => paint(canvas, tick));
    resizing.observe(canvas);
    const timer = setInterval(() => {
      if (!calm.matches && !document.hidden && !document.querySelector("dialog[open]")) paint(canvas, ++tick);
    }, 1000 / TICKS_PER_SECOND);
    return () => {
      resizing.disconnect();
      clearInterval(timer);
    };
  }, []);
  return <canvas ref={element} />;
}
