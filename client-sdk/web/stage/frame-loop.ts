import { type AnyAction, type AnyEvent, type Color, type Course, NUKE, type OvertimeState } from "../../sdk/index.js";
import { kindOf } from "../kinds.js";
import { Camera, type Point } from "./camera.js";
import { Gestures, type Hold } from "./gestures.js";
import { Keyboard } from "./keyboard.js";
import { isScreenCommand, type KeyCommand } from "./keys.js";
import { Minimap } from "./minimap.js";
import { type Preferences, preferences } from "./preferences.js";
import type { Frame, Scene, SceneHost } from "./scene.js";
import { type SoundName, Speaker } from "./sound.js";
import { type Context2D, Viewport } from "./viewport.js";

/** What the page tells the stage. The loop reads it afresh in each frame. */
export interface FrameSource {
  /** The course to draw in this frame: any course of the map, at any tick. */
  course(): Course | undefined;
  /** Its runners are drawn see-through. */
  ghost?(): Course | undefined;
  /** A move to point out in this frame. */
  advice?(): AnyAction | undefined;
  /** The color that is played. None for a watcher. */
  readonly color?: Color;
  act?(action: AnyAction): void;
  /** The seconds left, while a countdown runs. */
  readonly countdown?: number;
}

type NukeState = "unavailable" | "ready" | "armed" | "pressed";

const SCROLL_CSS_PIXELS_PER_MS = 0.9;
const FRAME_MS_MAX = 100;
const SECOND_PRESS_MS_MAX = 1200;
const WATCHERS_COMMANDS: ReadonlySet<KeyCommand> = new Set([
  ...(["up", "left", "down", "right"] as const),
  ...(["zoomIn", "zoomOut", "home", "mute", "controls", "ruler"] as const),
]);

/** Runs a stage's frames: it feeds a scene with the course and the player's input, and draws it when it has changed. */
export class FrameLoop implements SceneHost {
  readonly camera = new Camera();
  readonly minimap: Minimap;
  scene: Scene | undefined;
  frame: Frame | undefined;
  showsControls = false;
  private readonly ending = new AbortController();
  private readonly speaker = new Speaker(this.ending.signal);
  private readonly ctx: Context2D;
  private readonly gestures: Gestures;
  private readonly keyboard: Keyboard;
  private followed: Color | undefined;
  private wasScrolled = false;
  private armedUntil = 0;
  /** All that the picture and the panel depended on when they were last made. */
  private drawn: readonly unknown[] = [];
  private reported = "";
  private heard: { tick: number; overtime: OvertimeState } | undefined;
  private secondsCounted: number | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly source: () => FrameSource,
    private readonly panelChanged: () => void,
  ) {
    const { signal } = this.ending;
    this.ctx = canvas.getContext("2d", { alpha: false }) as Context2D;
    const scrolled = (): void => this.scrolled();
    const pressed = (at: Point): boolean => this.scene?.press(at) ?? false;
    const tapped = (at: Point, byTouch: boolean): void => this.scene?.tap(at, byTouch);
    const held = (at: Point): Hold | undefined => this.scene?.hold?.(at);
    this.gestures = new Gestures(canvas, this.camera, { pressed, tapped, held, scrolled }, signal);
    this.minimap = new Minimap(this.camera, scrolled, () => this.refresh());
    this.keyboard = new Keyboard(
      canvas,
      {
        bindings: () => (this.scene ? this.preferences.bindings(kindOf(this.scene)) : new Map()),
        takes: (command) => this.takes(command),
        pressed: (command, withShift) => this.command(command, withShift),
        escaped: () => this.escape(),
      },
      signal,
    );
    const resizing = new ResizeObserver(() => this.fitCanvas());
    resizing.observe(canvas);
    signal.addEventListener("abort", () => resizing.disconnect());
    signal.addEventListener(
      "abort",
      preferences.listen(() => this.refresh()),
    );
    this.fitCanvas();
    this.requestFrame();
  }

  get preferences(): Preferences {
    return preferences.get();
  }

  get nukeState(): NukeState {
    const { course, team = 0, plays, countingDown, now = 0 } = this.frame ?? {};
    if (course?.race.hasNuked(team)) return "pressed";
    if (!plays || countingDown || !course?.race.takesInput(team)) return "unavailable";
    return now < this.armedUntil ? "armed" : "ready";
  }

  show(scene: Scene | undefined): void {
    this.scene = scene;
    this.frame = undefined;
    this.refresh();
  }

  close(): void {
    this.ending.abort();
  }

  play(sound: SoundName): void {
    if (!this.preferences.isOn("muted")) this.speaker.play(sound);
  }

  act(action: AnyAction): void {
    if (this.frame?.plays && !this.frame.countingDown) this.source().act?.(action);
  }

  notice(event: AnyEvent): void {
    this.scene?.notice(event);
  }

  /** Not left to the frames: a hidden tab has none, and its player needs the start's sound most. */
  count(secondsLeft: number | undefined): void {
    if (secondsLeft !== this.secondsCounted && secondsLeft !== 0) this.play(secondsLeft ? "count" : "start");
    this.secondsCounted = secondsLeft;
  }

  /** For a watcher, or a player who is out of the race. */
  follow(color: Color): void {
    this.followed = color;
  }

  command(command: KeyCommand, withShift = false): void {
    if (command === "zoomIn" || command === "zoomOut") this.camera.stepZoom(command === "zoomIn" ? 1 : -1);
    else if (command === "home") this.scene?.goHome();
    else if (command === "mute") this.preferences.toggle("muted");
    else if (command === "controls") this.showsControls = !this.showsControls;
    else if (command === "nuke") this.pressNuke();
    else this.scene?.command(command, withShift);
    this.refresh();
  }

  /** Has the next frame draw the picture and the panel anew. */
  refresh(): void {
    this.drawn = [];
    this.reported = "";
  }

  private takes(command: KeyCommand): boolean {
    if (!this.frame || isScreenCommand(command)) return false;
    // The ruler hangs from the mouse. Without one on the stage, Tab moves the focus as it does anywhere.
    if (command === "ruler") return this.frame.pointer !== undefined;
    return this.frame.plays || WATCHERS_COMMANDS.has(command);
  }

  private escape(): void {
    if (this.scene?.cancel?.()) this.refresh();
    else this.canvas.closest(".stage")?.querySelector<HTMLElement>(".stage-panel button:enabled")?.focus();
  }

  private pressNuke(): void {
    const state = this.nukeState;
    if (state === "armed") this.act(NUKE);
    this.armedUntil = state === "ready" ? performance.now() + SECOND_PRESS_MS_MAX : 0;
  }

  private fitCanvas(): void {
    const { canvas } = this;
    const { width, height } = canvas.getBoundingClientRect();
    if (width === 0 || height === 0) return;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const isTurned = width !== this.camera.screen.width;
    this.camera.resize({ width, height }, devicePixelRatio);
    // Around the same middle, a phone that is turned would lose sight of the hatch.
    if (isTurned && !this.wasScrolled) this.scene?.refit();
    // A canvas that changes its size goes blank, and would flicker until the next frame.
    if (this.scene && this.frame) this.draw(this.scene);
    this.refresh();
  }

  private requestFrame(): void {
    requestAnimationFrame((now) => {
      if (this.ending.signal.aborted) return;
      this.requestFrame();
      if (this.scene) this.runFrame(this.scene, now);
    });
  }

  private runFrame(scene: Scene, now: number): void {
    const { camera } = this;
    if (camera.pixelRatio !== devicePixelRatio) this.fitCanvas();
    const elapsedMs = Math.min(FRAME_MS_MAX, now - (this.frame?.now ?? now));
    const frame = this.takeFrame(scene, now);
    const { course, ghost, advice, team, plays, countingDown, pointer, held } = frame;
    this.frame = frame;
    if (scene.scrollsFreely) this.scroll(frame, elapsedMs);
    const isLively = scene.advance(frame);
    this.announceOvertime(course);
    const causes = [
      ...[course, course?.race.tick, ghost?.race.tick, advice, team, plays, countingDown, pointer, held.join()],
      ...[camera.center.x, camera.center.y, camera.zoom, isLively],
    ];
    if (isLively || causes.some((cause, index) => cause !== this.drawn[index])) this.draw(scene);
    this.drawn = causes;
    const report = JSON.stringify([
      scene.status,
      scene.message,
      this.nukeState,
      team,
      plays,
      course?.race.setup.teams.length,
    ]);
    if (report !== this.reported) this.panelChanged();
    this.reported = report;
  }

  private takeFrame(scene: Scene, now: number): Frame {
    const source = this.source();
    const ofKind = (course: Course | undefined): Course | undefined =>
      course?.map.kind === scene.kind ? course : undefined;
    const course = ofKind(source.course());
    const own = course && source.color ? course.race.teamOfColor(source.color) : -1;
    const plays = course !== undefined && own >= 0 && source.act !== undefined && !isLeftToWatch(course, own);
    if (plays) this.followed = undefined;
    const color = this.followed ?? source.color;
    const team = course && color ? course.race.teamOfColor(color) : -1;
    const { pointer, secondButtonIsDown } = this.gestures;
    return {
      course,
      ghost: ofKind(source.ghost?.()),
      advice: source.advice?.(),
      team: Math.max(0, team),
      plays,
      countingDown: source.countdown !== undefined,
      now,
      pointer,
      held: secondButtonIsDown ? [...this.keyboard.held, "invert"] : this.keyboard.held,
    };
  }

  private scroll({ held, now }: Frame, elapsedMs: number): void {
    const edge = this.preferences.isOn("edgeScrolling") ? this.gestures.edgePush(now) : { x: 0, y: 0 };
    const right = edge.x + Number(held.includes("right")) - Number(held.includes("left"));
    const down = edge.y + Number(held.includes("down")) - Number(held.includes("up"));
    if (right === 0 && down === 0) return;
    const reach = elapsedMs * SCROLL_CSS_PIXELS_PER_MS;
    this.camera.scroll(Math.sign(right) * reach, Math.sign(down) * reach);
    this.scrolled();
  }

  private scrolled(): void {
    this.wasScrolled = true;
    this.scene?.scrolled?.();
  }

  private announceOvertime(course: Course | undefined): void {
    const { heard } = this;
    this.heard = course && { tick: course.race.tick, overtime: course.race.overtimeState };
    if (!heard || !this.heard || this.heard.tick <= heard.tick || this.heard.overtime === heard.overtime) return;
    if (this.heard.overtime !== "idle") this.play(this.heard.overtime === "running" ? "overtime" : "timeUp");
  }

  private draw(scene: Scene): void {
    const { ctx } = this;
    ctx.fillStyle = "#0d0a16";
    ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
    scene.draw(Viewport.of(this.camera, ctx));
    this.minimap.draw(scene);
  }
}

/** Whether a color has nobody left in a race that its rivals still run. */
function isLeftToWatch(course: Course, team: number): boolean {
  return course.race.setup.teams.length > 1 && course.out(team) + course.waiting(team) === 0;
}
