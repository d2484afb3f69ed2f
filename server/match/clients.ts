import type { Notices, Snapshot } from "../../shared/protocol/messages.js";
import type { Course, CourseEvent, Input, Viewer } from "../../shared/race/index.js";
import type { Transport } from "./services.js";

export type View = "replica" | "thin";

/** What one tick's views may come to for a room. Past it, the thin spectator who came last has to go. */
const VIEW_BYTES_PER_TICK_MAX = 1024 * 1024;

/** The connected clients of a match, and what each kind of them is told. */
export class Clients {
  private readonly views = new Map<string, View>();
  private replicas: string[] = [];
  private thin: string[] = [];
  private viewer: Viewer | undefined;

  constructor(private readonly transport: Transport) {}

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
    if (this.has(id)) this.transport.send([id], type, payload);
  }

  tellAll<T extends keyof Notices>(type: T, payload: Notices[T]): void {
    this.transport.send([...this.views.keys()], type, payload);
  }

  tellEvent(id: string, event: CourseEvent): void {
    if (this.has(id)) this.transport.send([id], event.type, event);
  }

  /** Its sender learns of an input from `accepted`. */
  relay({ tick, player, action }: Input, sender?: string): void {
    const others = this.replicas.filter((id) => id !== sender);
    this.transport.send(others, "input", [tick, player, action]);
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

  showStep(isPlayer: (id: string) => boolean): void {
    if (!this.viewer) return;
    const bytes = this.transport.send(this.thin, "view", this.viewer.changes());
    if (bytes * this.thin.length <= VIEW_BYTES_PER_TICK_MAX) return;
    const latest = this.thin.findLast((id) => !isPlayer(id));
    if (latest !== undefined) this.transport.disconnect(latest, "room/full");
  }

  private sort(): void {
    const ids = [...this.views.keys()];
    this.replicas = ids.filter((id) => this.views.get(id) === "replica");
    this.thin = ids.filter((id) => this.views.get(id) === "thin");
    if (this.thin.length === 0) this.viewer = undefined;
  }
}
