import { type HandicapWish, TICKS_PER_SECOND } from "../sdk/index.js";

/** `1:05` */
export function clockTime(ticks: number): string {
  const seconds = Math.floor(ticks / TICKS_PER_SECOND);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/** `1:05.27`, fine enough to tell any two ticks apart. */
export function exactTime(ticks: number): string {
  const hundredths = Math.round(((ticks % TICKS_PER_SECOND) * 100) / TICKS_PER_SECOND);
  return `${clockTime(ticks)}.${`${hundredths}`.padStart(2, "0")}`;
}

export function scoreText(score: number): string {
  return `${Number(score.toFixed(2))}`;
}

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function listed(names: readonly string[]): string {
  return new Intl.ListFormat("en").format(names);
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** An error or a refusal as a sentence. */
export function explained(error: unknown): string {
  const { message = `${error}` } = error as { message?: string };
  return capitalized(/[.!?]$/.test(message) ? message : `${message}.`);
}

export function dateText(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function dayText(iso: string): string {
  return new Date(iso).toLocaleDateString(undefined, { dateStyle: "medium" });
}

export function titleOf({ title, id }: { readonly title: string; readonly id: string }): string {
  return title || (id.split("/").at(-1) ?? id);
}

/** Empty for no handicap. */
export function handicapText(handicap: Required<HandicapWish>, runners: string): string {
  const share = (fraction: string, what: string): string[] => (fraction === "1/1" ? [] : [`${fraction} ${what}`]);
  return [
    ...share(handicap.lix, runners),
    ...share(handicap.skills, "skills"),
    ...(handicap.delay === 0 ? [] : [`${handicap.delay / TICKS_PER_SECOND} s late`]),
    ...share(handicap.score, "score"),
  ].join(", ");
}
