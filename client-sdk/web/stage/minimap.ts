import { type Camera, clamp, type Size } from "./camera.js";
import type { Scene } from "./scene.js";
import { type Context2D, Viewport } from "./viewport.js";

const ROOM: Size = { width: 168, height: 64 };

/** The whole map in the panel, with a frame around what is on screen. A press or a drag moves the view there. */
export class Minimap {
  private ctx: Context2D | undefined;

  constructor(
    private readonly camera: Camera,
    private readonly scrolled: () => void,
    /** A new canvas is blank, and in a pause nothing else would have it drawn. */
    private readonly attached: () => void,
  ) {}

  readonly attach = (canvas: HTMLCanvasElement | null): void => {
    this.ctx = canvas?.getContext("2d") ?? undefined;
    this.attached();
  };

  readonly point = (event: PointerEvent): void => {
    if (event.buttons === 0 || !this.ctx) return;
    const { canvas } = this.ctx;
    const { area } = this.camera;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    const [across, down] = [(event.clientX - left) / width, (event.clientY - top) / height];
    this.camera.centerOn({ x: across * area.width, y: down * area.height });
    this.scrolled();
  };

  draw(scene: Scene): void {
    const { camera, ctx } = this;
    if (!ctx) return;
    const { area, pixelRatio, screen, zoom } = camera;
    const scale = Math.min(ROOM.width / area.width, ROOM.height / area.height) * pixelRatio;
    fitCanvas(ctx.canvas, Math.ceil(area.width * scale), Math.ceil(area.height * scale), pixelRatio);
    const viewport = new Viewport(ctx, area, scale, pixelRatio);
    scene.drawMinimap(viewport);
    const corner = camera.toMap({ x: 0, y: 0 });
    const [x, width] = framed(corner.x, screen.width / zoom, area.width, area.torusX);
    const [y, height] = framed(corner.y, screen.height / zoom, area.height, area.torusY);
    ctx.strokeStyle = "#ffffff";
    ctx.lineWidth = 1.5 * pixelRatio;
    viewport.eachCopy(x, y, width, height, (left, top) => ctx.strokeRect(left, top, width * scale, height * scale));
  }
}

/** The start and length of what is in sight on one axis, kept within the map so that the frame has all its sides. */
function framed(start: number, length: number, mapLength: number, wraps: boolean): [number, number] {
  if (length >= mapLength) return [0, mapLength];
  return [wraps ? start : clamp(start, 0, mapLength - length), length];
}

function fitCanvas(canvas: HTMLCanvasElement, width: number, height: number, pixelRatio: number): void {
  if (canvas.width === width && canvas.height === height) return;
  Object.assign(canvas, { width, height });
  canvas.style.width = `${width / pixelRatio}px`;
}
