import { atom, computed, onMount } from "nanostores";
import type { PageKind } from "../kinds.js";
import { kept } from "../preferences.js";
import { type Bindings, type KeyCommand, keyCap, restoreBindings } from "./keys.js";

const SWITCHES = {
  muted: false,
  edgeScrolling: true,
  preferQueuing: false,
  avoidBattingFuses: false,
};

export type Switch = keyof typeof SWITCHES;

type Layout = ReadonlyMap<string, string>;

interface LayoutNavigator {
  readonly keyboard?: { getLayoutMap(): Promise<Layout> };
}

/** Each switch by its name, and each kind's keys by the kind's. */
const stored = kept<Readonly<Record<string, unknown>>>("lixrace.stage.v1", {}, (value) => value instanceof Object);
const layout = atom<Layout | undefined>(undefined);

/** The controls as a player has set them. A change makes new ones. */
export class Preferences {
  constructor(
    private readonly chosen: Readonly<Record<string, unknown>>,
    private readonly layout: Layout | undefined,
  ) {}

  isOn(name: Switch): boolean {
    const chosen = this.chosen[name];
    return typeof chosen === "boolean" ? chosen : SWITCHES[name];
  }

  toggle(name: Switch): void {
    stored.set({ ...stored.get(), [name]: !this.isOn(name) });
  }

  bindings({ name, keys }: PageKind): Bindings {
    return restoreBindings(keys, this.chosen[name]);
  }

  setBindings({ name }: PageKind, bindings: Bindings): void {
    stored.set({ ...stored.get(), [name]: Object.fromEntries(bindings) });
  }

  /** What is printed on each command's key. */
  caps(kind: PageKind): (command: KeyCommand) => string {
    const bindings = this.bindings(kind);
    return (command) => keyCap(bindings.get(command) ?? "", this.layout);
  }
}

export const preferences = computed([stored, layout], (chosen, known) => new Preferences(chosen, known));

onMount(layout, () => {
  (navigator as LayoutNavigator).keyboard?.getLayoutMap().then(layout.set, () => {});
});
