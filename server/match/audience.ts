import type { FinalClose, Notices, Snapshot } from "../../shared/protocol/messages.js";
import { type Course, type CourseEvent, type Input, TICKS_PER_SECOND, type Viewer } from "../../shared/race/index.js";
import { Allowance } from "./allowance.js";

export type View = "replica" | "thin";

/** A match's way out to its clients. */
export interface Outlet {
  send(to: readonly string[], type: string, payload: unknown): void;
  /** Sends what has changed in the state: at once, or with `soon`, together with whatever else changes just now. */
  publish(when: "now" | "soon"): void;
  /** Asks for a call of `advance` before the next tick, as something that it waited for has happened. */
  wake(): void;
  disconnect(id: string, why: FinalClose): void;
  /** Ends the room. With `lost`, another process runs the match now, and clients should look for it there. */
  close(why: FinalClose | "lost"): void;
}

const perSecond = (burst: number, rate: number): Allowance => new Allowance(burst, rate / TICKS_PER_SECOND);

/** How often a member may do each thing. A bot or a frantic player stays well below these. */
export class Pace {
  readonly inputs = perSecond(60, 30);
  readonly requests = perSecond(40, 10);
  readonly chat = perSecond(5, 1);
  readonly snapshots = perSecond(3, 1);
  readonly mapLoads = perSecond(5, 1);
}

/** The connected clients of a match, and what each kind of them is told. */
export class Audience {
  private readonly views = new Map<string, View>();
  private replicas: string[] = [];
  private thin: string[] = [];
  private viewer: Viewer | undefined;

  constructor(private readonly outlet: Outlet) {}

  get size(): number {
    return this.views.size;
  }

  has(id: string): boolean {
    return this.views.has(id);
  }

  add(id: string, view: View): void {
    this.views.set(id, view);
    this.sort();
  }

  remove(id: string): void {
    this.views.delete(id);
    this.sort();
  }

  tell<T extends keyof Notices>(id: string, type: T, payload: Notices[T]): void {
    if (this.has(id)) this.outlet.send([id], type, payload);
  }

  tellAll<T extends keyof Notices>(type: T, payload: Notices[T]): void {
    this.outlet.send([...this.views.keys()], type, payload);
  }

  tellEvent(id: string, event: CourseEvent): void {
    if (this.has(id)) this.outlet.send([id], event.type, event);
  }

  /** Its sender learns of an input from `accepted`. */
  relay({ tick, player, action }: Input, sender?: string): void {
    const others = this.replicas.filter((id) => id !== sender);
    this.outlet.send(others, "input", [tick, player, action]);
  }

  /** Brings one client up to date: a replica by a snapshot, a thin client by a whole view. */
  catchUp(id: string, course: Course, snapshot: () => Snapshot): void {
    if (this.views.get(id) === "thin") {
      this.viewer ??= course.createViewer();
      this.tell(id, "view", this.viewer.whole());
    } else if (this.has(id)) {
      this.tell(id, "snapshot", snapshot());
    }
  }

  showStep(): void {
    if (this.viewer) this.outlet.send(this.thin, "view", this.viewer.changes());
  }

  private sort(): void {
    const ids = [...this.views.keys()];
    this.replicas = ids.filter((id) => this.views.get(id) === "replica");
    this.thin = ids.filter((id) => this.views.get(id) === "thin");
    if (this.thin.length === 0) this.viewer = undefined;
  }
}
