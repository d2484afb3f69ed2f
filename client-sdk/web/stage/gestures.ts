import type { Camera, Point } from "./camera.js";

/** Takes over a finger that has rested. */
export interface Hold {
  moved(to: Point): void;
  /** Not `lifted` if the browser or a second finger broke it off. */
  ended(lifted: boolean): void;
}

interface GestureListener {
  /** The mouse's main button went down. True if that did something, and so begins no drag. */
  pressed(at: Point): boolean;
  /** A finger or the main button came up without having dragged. */
  tapped(at: Point, byTouch: boolean): void;
  held(at: Point): Hold | undefined;
  /** The player has moved the view. */
  scrolled(): void;
}

const DRAG_CSS_PIXELS_MIN = 6;
const HOLD_MS = 300;
const EDGE_CSS_PIXELS = 14;
/** On its way to the panel the mouse crosses an edge, and that must not scroll. */
const EDGE_DWELL_MS = 180;
/** A trackpad's flick can have steps as large as a wheel's, but follows smaller ones. */
const TRACKPAD_MEMORY_MS = 300;
const NOTCH_PIXELS_MIN = 50;
const PINCH_PER_PIXEL = 0.01;
const MAIN_BUTTON = 1;
const SECOND_BUTTON = 2;

interface Contact {
  at: Point;
  /** Where it came down, while it may still be a tap. */
  origin: Point | undefined;
  readonly taps: boolean;
  hold?: Hold;
}

const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

/** Mouse, trackpad and fingers on a canvas. They move the camera, and what is left over goes to the listener. */
export class Gestures {
  /** Where the mouse hovers. */
  pointer: Point | undefined;
  secondButtonIsDown = false;
  private readonly contacts = new Map<number, Contact>();
  private atEdgeSince: number | undefined;
  private lastPanAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly listener: GestureListener,
    signal: AbortSignal,
  ) {
    canvas.addEventListener("pointerdown", (event) => this.down(event), { signal });
    canvas.addEventListener("pointermove", (event) => this.move(event), { signal });
    canvas.addEventListener("pointerup", (event) => this.up(event), { signal });
    canvas.addEventListener("pointercancel", ({ pointerId }) => this.end(pointerId)?.hold?.ended(false), { signal });
    canvas.addEventListener("pointerleave", () => this.leave(), { signal });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    canvas.addEventListener("wheel", (event) => this.wheel(event), { signal, passive: false });
    window.addEventListener("blur", () => this.leave(), { signal });
  }

  /** The direction in which the mouse pushes against the canvas's edges: -1, 0 or 1 on each axis. */
  edgePush(now: number): Point {
    const { pointer, camera } = this;
    const push = (at: number, length: number): number =>
      Number(at >= length - EDGE_CSS_PIXELS) - Number(at < EDGE_CSS_PIXELS);
    const hovers = pointer !== undefined && this.contacts.size === 0;
    const [x, y] = hovers ? [push(pointer.x, camera.screen.width), push(pointer.y, camera.screen.height)] : [0, 0];
    this.atEdgeSince = x === 0 && y === 0 ? undefined : (this.atEdgeSince ?? now);
    return now - (this.atEdgeSince ?? now) >= EDGE_DWELL_MS ? { x, y } : { x: 0, y: 0 };
  }

  private locate({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  private track(event: PointerEvent): Point {
    const at = this.locate(event);
    this.pointer = event.pointerType === "touch" ? undefined : at;
    this.secondButtonIsDown = (event.buttons & SECOND_BUTTON) !== 0;
    return at;
  }

  private leave(): void {
    this.pointer = undefined;
    this.secondButtonIsDown = false;
  }

  private down(event: PointerEvent): void {
    const at = this.track(event);
    this.canvas.focus({ preventScroll: true });
    if (event.pointerType !== "touch" && event.button === 0 && this.listener.pressed(at)) return;
    // The second button changes which lix is aimed at, so the map must stay where it is.
    if (this.secondButtonIsDown) return;
    this.canvas.setPointerCapture(event.pointerId);
    const contact: Contact = { at, origin: at, taps: event.button === 0 };
    this.contacts.set(event.pointerId, contact);
    if (event.pointerType === "touch") setTimeout(() => this.rest(event.pointerId, contact), HOLD_MS);
    if (this.contacts.size === 1) return;
    for (const each of this.contacts.values()) {
      each.hold?.ended(false);
      Object.assign(each, { origin: undefined, hold: undefined });
    }
  }

  private rest(pointerId: number, contact: Contact): void {
    if (this.contacts.get(pointerId) === contact && contact.origin) contact.hold = this.listener.held(contact.origin);
  }

  private end(pointerId: number): Contact | undefined {
    const contact = this.contacts.get(pointerId);
    this.contacts.delete(pointerId);
    return contact;
  }

  private move(event: PointerEvent): void {
    const at = this.track(event);
    // A button that goes down while another is held is reported as a move.
    if (event.button === 0 && event.buttons === (MAIN_BUTTON | SECOND_BUTTON)) this.listener.pressed(at);
    const contact = this.contacts.get(event.pointerId);
    contact?.hold?.moved(at);
    if (!contact || contact.hold || (contact.origin && distance(contact.origin, at) < DRAG_CSS_PIXELS_MIN)) return;
    const other = [...this.contacts.values()].find((each) => each !== contact);
    const share = other ? 0.5 : 1;
    this.camera.scroll((contact.at.x - at.x) * share, (contact.at.y - at.y) * share);
    if (other) {
      const spread = Math.max(1, distance(at, other.at)) / Math.max(1, distance(contact.at, other.at));
      this.camera.zoomTo(this.camera.zoom * spread, { x: (at.x + other.at.x) / 2, y: (at.y + other.at.y) / 2 });
    }
    contact.at = at;
    contact.origin = undefined;
    this.listener.scrolled();
  }

  private up(event: PointerEvent): void {
    this.track(event);
    const contact = this.end(event.pointerId);
    if (contact?.hold) contact.hold.ended(true);
    else if (contact?.origin && contact.taps) this.listener.tapped(contact.origin, event.pointerType === "touch");
  }

  /** A wheel zooms and a trackpad pans. Browsers report a pinch as a wheel with Control. */
  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const { camera } = this;
    // Firefox counts in lines only if the mode is read before the deltas.
    const { deltaMode, deltaX, deltaY, timeStamp } = event;
    const isLarge = deltaMode !== WheelEvent.DOM_DELTA_PIXEL || Math.abs(deltaY) >= NOTCH_PIXELS_MIN;
    if (isLarge && deltaX === 0 && timeStamp - this.lastPanAt > TRACKPAD_MEMORY_MS) {
      camera.stepZoom(deltaY < 0 ? 1 : -1, this.locate(event));
    } else if (event.ctrlKey) {
      camera.zoomTo(camera.zoom * Math.exp(-deltaY * PINCH_PER_PIXEL), this.locate(event));
    } else {
      this.lastPanAt = timeStamp;
      camera.scroll(deltaX, deltaY);
      this.listener.scrolled();
    }
  }
}
