/** For each command, its default key by physical position (`KeyboardEvent.code`) and what it does. */
const VIEW_KEYS = {
  zoomIn: ["Equal", "Zoom in"],
  zoomOut: ["Minus", "Zoom out"],
  home: ["KeyH", "Find your own"],
  mute: ["KeyM", "Sound on or off"],
  controls: ["F1", "Show the controls"],
} as const;

/** The screen around the stage answers these. They stand in the same table, so that no key ever does two things. */
const SCREEN_KEYS = {
  restart: ["KeyU", "Start over"],
  finish: ["End", "Finish a solved time trial"],
  pause: ["KeyP", "Pause or play"],
  toStart: ["Home", "To the start"],
  jumpBack: ["KeyJ", "Back 5 seconds"],
  stepBack: ["Comma", "Back one tick"],
  stepAhead: ["Period", "Ahead one tick"],
  jumpAhead: ["KeyL", "Ahead 5 seconds"],
  slower: ["BracketLeft", "Slower"],
  faster: ["BracketRight", "Faster"],
  undo: ["KeyO", "Undo the last move"],
  hint: ["KeyI", "Ask the solver"],
  nextColor: ["KeyN", "Play the next color"],
} as const;

export const LIX_KEYS = {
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
  ...SCREEN_KEYS,
} as const;

export const PARTY_KEYS = {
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
  ...SCREEN_KEYS,
} as const;

export type ScreenCommand = keyof typeof SCREEN_KEYS;
export type KeyCommand = keyof typeof LIX_KEYS | keyof typeof PARTY_KEYS;
/** The key of each command that a kind of stage has. No two share one. */
export type Bindings = ReadonlyMap<KeyCommand, string>;

export type KeyTable = Partial<Record<KeyCommand, readonly [code: string, label: string]>>;

export function defaultBindings(keys: KeyTable): Bindings {
  return new Map(Object.entries(keys).map(([command, [code]]) => [command as KeyCommand, code]));
}

export function describeCommand(keys: KeyTable, command: KeyCommand): string {
  return keys[command]?.[1] ?? command;
}

export function isScreenCommand(command: KeyCommand): command is ScreenCommand {
  return command in SCREEN_KEYS;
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
export function restoreBindings(keys: KeyTable, stored: unknown): Bindings {
  return Object.entries(stored ?? {}).reduce(
    (bindings, [command, code]) =>
      typeof code === "string" ? rebind(bindings, command as KeyCommand, code) : bindings,
    defaultBindings(keys),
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
