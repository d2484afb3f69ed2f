import { useEffect, useLayoutEffect } from "preact/hooks";
import type { Match } from "../../sdk/index.js";
import { useRefresh } from "../ui/hooks.js";

const NEWS = ["state", "confirmed", "chat", "connection", "finished", "lastResult", "closed"] as const;
const ACTIVE_EVERY_MS = 20_000;

/** Draws the component again whenever the room has news. */
export function useMatchNews(match: Match): void {
  const refresh = useRefresh();
  useLayoutEffect(() => {
    const stops = NEWS.map((type) => match.on(type, () => refresh()));
    return () => {
      for (const stop of stops) stop();
    };
  }, [match, refresh]);
}

/** Looking through maps sends the room nothing, so it would take the host for idle. One who walks off still is. */
export function useSignsOfLife(match: Match): void {
  useEffect(() => {
    let sentAt = Number.NEGATIVE_INFINITY;
    const send = (): void => {
      if (performance.now() - sentAt < ACTIVE_EVERY_MS || match.connection !== "connected") return;
      sentAt = performance.now();
      match.active();
    };
    send();
    const listening = new AbortController();
    for (const type of ["pointermove", "pointerdown", "keydown", "wheel"]) {
      addEventListener(type, send, { signal: listening.signal, passive: true });
    }
    return () => listening.abort();
  }, [match]);
}
