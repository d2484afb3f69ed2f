import type { JSX } from "preact";
import type { AnyAction, AnyEvent, Api, Color, KindName, MapEntry } from "../sdk/index.js";
import type { IconName } from "./stage/icon.js";
import type { KeyCommand, KeyTable } from "./stage/keys.js";
import { lixOnPage } from "./stage/lix/kind.js";
import { partyOnPage } from "./stage/party/kind.js";
import type { Switch } from "./stage/preferences.js";
import type { Scene, SceneHost } from "./stage/scene.js";
import type { Sketch } from "./stage/sketch.js";

/** What a kind's part of the panel is given. */
export interface BarProps<S extends Scene> {
  readonly scene: S;
  readonly color: Color;
  readonly plays: boolean;
  /** What is printed on a command's key. Nothing on a touch screen. */
  cap(command: KeyCommand): string | undefined;
  changed(): void;
}

/** What a first-time player has done so far. */
export interface Progress {
  readonly mapId: string;
  /** The player's own, oldest first. */
  readonly events: readonly AnyEvent[];
  readonly byTouch: boolean;
  /** The words for an exit of the player's color. */
  readonly exit: JSX.Element;
}

/** All that the page knows of one kind of course. */
export interface PageKind<S extends Scene = Scene> {
  readonly name: KindName;
  /** What it calls those who run it. */
  readonly runners: string;
  /** What it calls the place where they set out. */
  readonly start: readonly [one: string, many: string];
  /** What it calls giving up. */
  readonly nuke: { readonly name: string; readonly done: string; readonly help: string; readonly icon: IconName };
  readonly keys: KeyTable;
  readonly switches: Partial<Record<Switch, string>>;
  readonly mouseHelp: string;
  /** Such as "Puzzle" or "Battle". */
  styleOf(map: MapEntry): string;
  sketch(api: Api, hash: string): Promise<Sketch>;
  /** Loads the pictures that a scene of this map needs. */
  prepareScene(api: Api, hash: string): Promise<(host: SceneHost) => S>;
  Bar(props: BarProps<S>): JSX.Element | null;
  /** A move as an order to the player. */
  describeMove(action: AnyAction): string;
  /** What a first-time player should do next. */
  NextStep(progress: Progress): JSX.Element;
}

const KINDS: Readonly<Record<KindName, PageKind>> = { lix: lixOnPage, party: partyOnPage };

export function kindOf({ kind }: { readonly kind: string }): PageKind {
  return KINDS[kind as KindName];
}
