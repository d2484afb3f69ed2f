import { atom } from "nanostores";
import { hashOf, parseRoute, type Screen } from "./route.js";

/** What a screen leaves with its step of the browser's history, so that Back finds it as it was. */
interface Step {
  scrollY: number;
  readonly lists: Map<string, unknown>;
}

const steps = new Map<unknown, Step>();
let step = stepShown();

export const route = atom(parseRoute(location.hash));

export function currentStep(): Step {
  return step;
}

function stepShown(): Step {
  if (history.state === null) history.replaceState(Math.random(), "");
  const shown = steps.get(history.state) ?? { scrollY: 0, lists: new Map() };
  steps.set(history.state, shown);
  return shown;
}

function follow(): void {
  const next = parseRoute(location.hash);
  step.scrollY = scrollY;
  step = stepShown();
  if (next.screen !== route.get().screen || next.subject !== route.get().subject) route.set(next);
}

// The browser would scroll before the screen is drawn.
history.scrollRestoration = "manual";
addEventListener("hashchange", follow);

export function go(screen: Screen, subject?: string): void {
  location.hash = hashOf(screen, subject);
  follow();
}

/** Like `go`, but in place of the present step, which Back then passes over. */
export function goInstead(screen: Screen, subject?: string): void {
  history.replaceState(null, "", hashOf(screen, subject));
  follow();
}
