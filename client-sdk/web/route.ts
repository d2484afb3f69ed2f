import { parseGroupCode } from "../sdk/index.js";

const SCREENS = [
  "home",
  "room",
  "maps",
  "skills",
  "practice",
  "playtest",
  "replay",
  "history",
  "records",
  "ratings",
  "player",
  "account",
  "link",
  "admin",
] as const;

export type Screen = (typeof SCREENS)[number];

export interface Route {
  readonly screen: Screen;
  /** A room's code, a match's id or a map's id. Empty if there is none. */
  readonly subject: string;
}

export function hashOf(screen: Screen, subject: string = ""): string {
  if (screen === "home") return "#/";
  return `#/${[screen, ...(subject === "" ? [] : subject.split("/"))].map(encodeURIComponent).join("/")}`;
}

/** Whatever names no screen leads home. */
export function parseRoute(hash: string): Route {
  const [, name, ...rest] = hash.split("/");
  const screen = SCREENS.find((known) => known === name);
  if (!screen) return { screen: "home", subject: "" };
  const subject = rest.join("/");
  try {
    return { screen, subject: decodeURIComponent(subject) };
  } catch {
    return { screen, subject };
  }
}

/** The code in what a player has typed or pasted: the code itself, or a link with whatever a messenger put round it. */
export function groupCodeIn(text: string): string | undefined {
  const [, linked] = /\broom\/([0-9a-z]+)/i.exec(text) ?? [];
  return parseGroupCode(linked ?? text.replace(/[\s/-]/g, ""));
}
