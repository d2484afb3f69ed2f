import { Cell } from "./cell.js";
import { hashOf, parseRoute, type Screen } from "./route.js";

export const route = new Cell(parseRoute(location.hash));

function follow(): void {
  const next = parseRoute(location.hash);
  if (next.screen !== route.value.screen || next.subject !== route.value.subject) route.set(next);
}

addEventListener("hashchange", follow);

export function go(screen: Screen, subject?: string): void {
  location.hash = hashOf(screen, subject);
  follow();
}
