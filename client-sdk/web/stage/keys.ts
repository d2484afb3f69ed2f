export type StageKind = "lix" | "party";

/** For each command, its default key by physical position (`KeyboardEvent.code`) and what it does. */
const VIEW_KEYS = {
  zoomIn: ["Equal", "Zoom in"],
  zoomOut: ["Minus", "Zoom out"],
  home: ["KeyH", "Find your own"],
  mute: ["KeyM", "Sound on or off"],
  controls: ["F1", "Show the controls"],
} as const;

const LIX_KEYS = {
  walker: ["KeyD", "Walker"],
  jumper: ["KeyR", "Jumper"],
  runner: ["ShiftLeft", "Runner"],
  climber: ["KeyZ", "Climber"],
  floater: ["KeyQ", "Floater"],
  batter: ["KeyC", "Batter"],
  ploder: ["KeyV", "Imploder or exploder"],
  blocker: ["KeyX", "Blocker"],
  cuber: ["KeyB", "Cuber"],
  builder: ["KeyA", "Builder"],
  platformer: ["KeyT", "Platformer"],
  basher: ["KeyE", "Basher"],
  miner: ["KeyG", "Miner"],
  digger: ["KeyW", "Digger"],
  forceLeft: ["KeyS", "Only lix facing left (hold)"],
  forceRight: ["KeyF", "Only lix facing right (hold)"],
  invert: ["Space", "Invert priority (hold)"],
  ruler: ["Tab", "Safe height of a fall"],
  nuke: ["Backspace", "Nuke (twice)"],
  up: ["ArrowUp", "Scroll up"],
  left: ["ArrowLeft", "Scroll left"],
  down: ["ArrowDown", "Scroll down"],
  right: ["ArrowRight", "Scroll right"],
  ...VIEW_KEYS,
} as const;

const PARTY_KEYS = {
  north: ["KeyW", "Step north"],
  west: ["KeyA", "Step west"],
  south: ["KeyS", "Step south"],
  east: ["KeyD", "Step east"],
  up: ["ArrowUp", "Step north, too"],
  left: ["ArrowLeft", "Step west, too"],
  down: ["ArrowDown", "Step south, too"],
  right: ["ArrowRight", "Step east, too"],
  attack: ["KeyF", "Attack"],
  enter: ["KeyE", "Enter or board"],
  leave: ["KeyX", "Leave the vehicle"],
  turn: ["KeyR", "Turn the vehicle"],
  teleport: ["KeyT", "Teleport"],
  blink: ["KeyB", "Blink"],
  wait: ["Space", "Wait"],
  mode: ["KeyC", "Next control mode"],
  member: ["KeyQ", "Next member"],
  nuke: ["Backspace", "Resign (twice)"],
  ...VIEW_KEYS,
} as const;

export type KeyCommand = keyof typeof LIX_KEYS | keyof typeof PARTY_KEYS;
/** The key of each command that a kind of stage has. No two share one. */
export type Bindings = ReadonlyMap<KeyCommand, string>;

type KeyTable = Partial<Record<KeyCommand, readonly [code: string, label: string]>>;
const TABLES: Record<StageKind, KeyTable> = { lix: LIX_KEYS, party: PARTY_KEYS };

export function defaultBindings(kind: StageKind): Bindings {
  return new Map(Object.entries(TABLES[kind]).map(([command, [code]]) => [command as KeyCommand, code]));
}

export function describeCommand(kind: StageKind, command: KeyCommand): string {
  return TABLES[kind][command]?.[1] ?? command;
}

/** Enter chats, Escape backs out, and Control, Alt and Meta belong to the browser. */
export function isBindable(code: string): boolean {
  return /^[A-Z]\w{1,23}$/.test(code) && !/^(Escape|Unidentified|Control|Alt|Meta|OS)|Enter$/.test(code);
}

export function commandOf(bindings: Bindings, code: string): KeyCommand | undefined {
  return [...bindings].find(([, bound]) => bound === code)?.[0];
}

/** A command that had the key gets the old one in exchange, so none is ever left without. */
export function rebind(bindings: Bindings, command: KeyCommand, code: string): Bindings {
  const oldCode = bindings.get(command);
  if (oldCode === undefined || !isBindable(code)) return bindings;
  return new Map(bindings).set(commandOf(bindings, code) ?? command, oldCode).set(command, code);
}

/** The defaults, changed by whatever makes sense in a stored object. */
export function restoreBindings(kind: StageKind, stored: unknown): Bindings {
  return Object.entries(stored ?? {}).reduce(
    (bindings, [command, code]) =>
      typeof code === "string" ? rebind(bindings, command as KeyCommand, code) : bindings,
    defaultBindings(kind),
  );
}

const KEY_CAPS: Readonly<Record<string, string>> = {
  ArrowUp: "↑",
  ArrowLeft: "←",
  ArrowDown: "↓",
  ArrowRight: "→",
  ShiftLeft: "Shift",
  ShiftRight: "R Shift",
  Backspace: "Bksp",
  Equal: "=",
  Minus: "-",
  Comma: ",",
  Period: ".",
  Slash: "/",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Backquote: "`",
  BracketLeft: "[",
  BracketRight: "]",
};

/** What is printed on a key: by the player's layout if the browser tells it, and otherwise as in the US. */
export function keyCap(code: string, layout?: ReadonlyMap<string, string>): string {
  return (
    layout?.get(code)?.toUpperCase() ?? KEY_CAPS[code] ?? code.replace(/^(Key|Digit)/, "").replace("Numpad", "Num ")
  );
}
