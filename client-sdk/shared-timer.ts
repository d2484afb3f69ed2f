/** More calls in one go would hold up the messages that arrive meanwhile. */
const CALLBACKS_PER_TIMER_MAX = 64;

interface Group {
  readonly callbacks: Set<() => void>;
  readonly timer: ReturnType<typeof setInterval>;
}

/** Calls back at an interval. In a process with hundreds of connections, a wake-up for each would cost more than its work. */
export class SharedTimer {
  private readonly groups = new Set<Group>();

  constructor(private readonly intervalMs: number) {}

  /** The first call may come sooner than the interval. Returns the function that ends the calls. */
  add(callback: () => void): () => void {
    const group = [...this.groups].find(({ callbacks }) => callbacks.size < CALLBACKS_PER_TIMER_MAX) ?? this.open();
    group.callbacks.add(callback);
    return () => {
      group.callbacks.delete(callback);
      if (group.callbacks.size > 0) return;
      clearInterval(group.timer);
      this.groups.delete(group);
    };
  }

  private open(): Group {
    const callbacks = new Set<() => void>();
    const callAll = (): void => {
      for (const callback of callbacks) callback();
    };
    const group = { callbacks, timer: setInterval(callAll, this.intervalMs) };
    this.groups.add(group);
    return group;
  }
}
