import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { LixraceError } from "../../sdk/index.js";

export interface Loaded<T> {
  readonly value?: T;
  readonly error?: unknown;
}

interface Reloading {
  /** Loads again and again, while the page is in view. */
  readonly everyMs?: number;
  /** Keeps trying after a failure, unless the server has refused for good. */
  readonly retryMs?: number;
}

/** For what a screen cannot do without: the server may only be restarting. */
export const UNTIL_IT_WORKS: Reloading = { retryMs: 2000 };

/** Loads anew whenever `key` changes. */
export function useLoaded<T>(key: string, load: () => Promise<T>, { everyMs, retryMs }: Reloading = {}): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T> & { key?: string }>({});
  const latest = useLatest(load);
  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const run = async (evenIfHidden: boolean): Promise<void> => {
      if (evenIfHidden || !document.hidden) {
        try {
          const value = await latest.current();
          if (wanted) setLoaded({ key, value });
        } catch (error) {
          if (wanted) setLoaded((before) => ({ key, error, value: before.key === key ? before.value : undefined }));
          if (wanted && retryMs !== undefined && !(error instanceof LixraceError && !error.retry)) {
            timer = setTimeout(run, retryMs, true);
            return;
          }
        }
      }
      if (wanted && everyMs !== undefined) timer = setTimeout(run, everyMs, false);
    };
    void run(true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, everyMs, retryMs, latest]);
  return loaded.key === key ? loaded : {};
}

/** Gives a function that draws the component again. */
export function useRefresh(): () => void {
  return useReducer<number, void>((count) => count + 1, 0)[1];
}

export function useLatest<T>(value: T): { readonly current: T } {
  const held = useRef(value);
  held.current = value;
  return held;
}

/** True once the condition has held for this long without a break. */
export function useLasting(condition: boolean, milliseconds: number): boolean {
  const [lasted, setLasted] = useState(false);
  useEffect(() => {
    setLasted(false);
    const timer = condition ? setTimeout(setLasted, milliseconds, true) : undefined;
    return () => clearTimeout(timer);
  }, [condition, milliseconds]);
  return condition && lasted;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = title === "" ? "lixrace" : `${title} · lixrace`;
  }, [title]);
}

/** Keys by physical position. They stay out of the way of text fields, dialogs, shortcuts and a focused button. */
export function useHotkeys(
  actions: Readonly<Record<string, (() => void) | undefined>>,
  { repeats = false } = {},
): void {
  const latest = useLatest(actions);
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const action = latest.current[event.code];
      if (!action || event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey) return;
      const target = event.target instanceof Element ? event.target : document.body;
      if (target.matches("input[type=text], input[type=search], select")) return;
      if (document.querySelector("dialog[open]")) return;
      if (["Enter", "NumpadEnter", "Space"].includes(event.code) && target.matches("button, a, summary")) return;
      event.preventDefault();
      if (repeats || !event.repeat) action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [latest, repeats]);
}

/** A ref for the element that takes the focus when it appears, unless the player is typing. */
export function focusOnMount(element: HTMLElement | null): void {
  // A ref is set before its element is in the document.
  queueMicrotask(() => {
    if (!document.activeElement?.matches("input[type=text]")) element?.focus({ preventScroll: true });
  });
}
