import type { Camera, Size } from "./camera.js";
import { Lens, type Pen } from "./lens.js";
import type { Scene } from "./scene.js";

const ROOM: Size = { width: 168, height: 64 };

/** The whole map in the panel, with a frame around what is on screen. A press or a drag moves the view there. */
export class Minimap {
  private pen: Pen | undefined;

  constructor(
    private readonly camera: Camera,
    private readonly scrolled: () => void,
  ) {}

  readonly attach = (canvas: HTMLCanvasElement | null): void => {
    this.pen = canvas?.getContext("2d") ?? undefined;
  };

  readonly point = (event: PointerEvent): void => {
    if (event.buttons === 0 || !this.pen) return;
    const { canvas } = this.pen;
    const { area } = this.camera;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    const [across, down] = [(event.clientX - left) / width, (event.clientY - top) / height];
    this.camera.centerOn({ x: across * area.width, y: down * area.height });
    this.scrolled();
  };

  draw(scene: Scene): void {
    const { camera, pen } = this;
    if (!pen) return;
    const { area, pixelRatio, screen, zoom } = camera;
    const scale = Math.min(ROOM.width / area.width, ROOM.height / area.height) * pixelRatio;
    fitCanvas(pen.canvas, Math.ceil(area.width * scale), Math.ceil(area.height * scale), pixelRatio);
    const lens = new Lens(pen, area, scale, pixelRatio);
    scene.drawMinimap(lens);
    const { x, y } = camera.toMap({ x: 0, y: 0 });
    const [width, height] = [screen.width / zoom, screen.height / zoom];
    pen.strokeStyle = "#ffffff";
    pen.lineWidth = pixelRatio;
    lens.eachCopy(x, y, width, height, (left, top) => pen.strokeRect(left, top, width * scale, height * scale));
  }
}

function fitCanvas(canvas: HTMLCanvasElement, width: number, height: number, pixelRatio: number): void {
  if (canvas.width === width && canvas.height === height) return;
  Object.assign(canvas, { width, height });
  canvas.style.width = `${width / pixelRatio}px`;
}
