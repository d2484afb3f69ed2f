import { atom } from "nanostores";
import { hashOf, parseRoute, type Screen } from "./route.js";

export const route = atom(parseRoute(location.hash));

function follow(): void {
  const next = parseRoute(location.hash);
  if (next.screen !== route.get().screen || next.subject !== route.get().subject) route.set(next);
}

addEventListener("hashchange", follow);

export function go(screen: Screen, subject?: string): void {
  location.hash = hashOf(screen, subject);
  follow();
}
