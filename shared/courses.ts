import { lixKind } from "./lix/kind.js";
import { partyKind } from "./party/kind.js";
import type { CourseKind } from "./race/course.js";

export * from "./lix/index.js";
export * from "./party/index.js";

type Kind = typeof lixKind | typeof partyKind;
type ActionOf<K> = K extends CourseKind<infer A, infer _E> ? A : never;
type EventOf<K> = K extends CourseKind<infer _A, infer E> ? E : never;

export type KindName = "lix" | "party";
export type AnyAction = ActionOf<Kind>;
export type AnyEvent = EventOf<Kind>;

export const COURSE_KINDS: readonly CourseKind[] = [lixKind, partyKind];

export function courseKind(name: string): CourseKind {
  const kind = COURSE_KINDS.find((candidate) => candidate.name === name);
  if (!kind) throw new RangeError(`this version of lixrace has no kind of course named "${name}"`);
  return kind;
}
