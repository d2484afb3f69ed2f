import type { AnyAction, AnyEvent, Course, KindName } from "../../sdk/index.js";
import type { Camera, Point } from "./camera.js";
import type { Hold } from "./gestures.js";
import type { KeyCommand } from "./keys.js";
import type { Preferences } from "./preferences.js";
import type { SoundName } from "./sound.js";
import type { Viewport } from "./viewport.js";

/** What a scene may ask of the stage around it. */
export interface SceneHost {
  readonly camera: Camera;
  readonly preferences: Preferences;
  play(sound: SoundName): void;
  act(action: AnyAction): void;
}

/** What one frame has to show. */
export interface Frame {
  readonly course: Course | undefined;
  readonly ghost: Course | undefined;
  /** A move that the player is advised to make now. */
  readonly advice: AnyAction | undefined;
  /** The team that is played or followed. */
  readonly team: number;
  /** False for a watcher, and for a player who has nobody left in the race. */
  readonly plays: boolean;
  readonly countingDown: boolean;
  /** In milliseconds. */
  readonly now: number;
  /** Where the mouse hovers on the screen. */
  readonly pointer: Point | undefined;
  /** Oldest first. */
  readonly held: readonly KeyCommand[];
}

/** A line over the course. */
export interface Message {
  readonly text: string;
  readonly isRefusal: boolean;
  readonly shownAt: number;
}

/** One kind of course on the stage: how it looks, and what clicks and keys mean in it. */
export interface Scene {
  readonly kind: KindName;
  /** All that its part of the panel shows, as plain JSON. */
  readonly status: unknown;
  readonly message?: Message;
  /** Whether the arrow keys and the screen's edges move the view. */
  readonly scrollsFreely: boolean;
  /** Called once a frame. True if the picture moves by itself, even while the course and the player rest. */
  advance(frame: Frame): boolean;
  draw(viewport: Viewport): void;
  drawMinimap(viewport: Viewport): void;
  /** Points the camera at what is the team's own. */
  goHome(): void;
  /** The screen has a new width. Sets the view as it would have begun on it, but for a zoom that the player chose. */
  refit(): void;
  /** True if the press did something. */
  press(at: Point): boolean;
  tap(at: Point, byTouch: boolean): void;
  /** A finger rests on the screen. If the scene has a use for that, it gets the rest of the touch. */
  hold?(at: Point): Hold | undefined;
  /** Calls off what the player is in the middle of. False if there is nothing. */
  cancel?(): boolean;
  /** The player has moved the view. */
  scrolled?(): void;
  command(command: KeyCommand, withShift: boolean): void;
  notice(event: AnyEvent): void;
}
