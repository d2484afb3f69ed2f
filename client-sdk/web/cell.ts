import { useLayoutEffect, useReducer } from "preact/hooks";

/** A value that lives outside any component. Components follow it with `useCell`. */
export class Cell<T> {
  private readonly listeners = new Set<(value: T) => void>();

  constructor(private held: T) {}

  get value(): T {
    return this.held;
  }

  set(value: T): void {
    this.held = value;
    for (const listener of [...this.listeners]) listener(value);
  }

  watch(listener: (value: T) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

/** Gives a function that draws the component again. */
export function useRefresh(): () => void {
  return useReducer<number, void>((count) => count + 1, 0)[1];
}

export function useCell<T>(cell: Cell<T>): T {
  const refresh = useRefresh();
  const { value } = cell;
  useLayoutEffect(() => {
    // A child's effect runs before this one, and may have set the cell already.
    if (cell.value !== value) refresh();
    return cell.watch(refresh);
  }, [cell, value, refresh]);
  return value;
}
