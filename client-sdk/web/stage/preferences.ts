import { type Bindings, type KeyCommand, keyCap, restoreBindings, type StageKind } from "./keys.js";

const STORAGE_KEY = "lixrace.stage.v1";

const SWITCHES = {
  muted: false,
  edgeScrolling: true,
  preferQueuing: false,
  avoidBattingFuses: false,
};

export type Switch = keyof typeof SWITCHES;

interface LayoutNavigator {
  readonly keyboard?: { getLayoutMap(): Promise<ReadonlyMap<string, string>> };
}

/** What a player has chosen, kept in the browser. Where storage is blocked, it lasts as long as the stage. */
export class Preferences {
  private readonly switches = { ...SWITCHES };
  private readonly keys: Record<StageKind, Bindings>;
  private layout: ReadonlyMap<string, string> | undefined;

  constructor(private readonly changed: () => void) {
    const stored = readStored();
    for (const name of Object.keys(SWITCHES) as Switch[]) {
      if (typeof stored[name] === "boolean") this.switches[name] = stored[name];
    }
    this.keys = { lix: restoreBindings("lix", stored.lix), party: restoreBindings("party", stored.party) };
    (navigator as LayoutNavigator).keyboard?.getLayoutMap().then(
      (layout) => {
        this.layout = layout;
        changed();
      },
      () => {},
    );
  }

  isOn(name: Switch): boolean {
    return this.switches[name];
  }

  toggle(name: Switch): void {
    this.switches[name] = !this.switches[name];
    this.save();
  }

  bindings(kind: StageKind): Bindings {
    return this.keys[kind];
  }

  setBindings(kind: StageKind, bindings: Bindings): void {
    this.keys[kind] = bindings;
    this.save();
  }

  cap(kind: StageKind, command: KeyCommand): string {
    return keyCap(this.keys[kind].get(command) ?? "", this.layout);
  }

  private save(): void {
    const keys = { lix: Object.fromEntries(this.keys.lix), party: Object.fromEntries(this.keys.party) };
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify({ ...this.switches, ...keys }));
    } catch {
      // Storage is blocked or full. The choice still holds for now.
    }
    this.changed();
  }
}

function readStored(): Record<string, unknown> {
  try {
    return { ...JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}") };
  } catch {
    return {};
  }
}
