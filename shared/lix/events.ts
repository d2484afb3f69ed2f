import type { Color } from "../race/colors.js";
import type { CourseEvent } from "../race/course.js";
import type { Skill } from "./skills.js";

export type DeathCause = "splat" | "fire" | "water" | "trap" | "edge" | "imploder" | "exploder" | "cuber";

/** The gadgets that must rest after they fire. */
export type FiringGadget = "trap" | "catapult";

/** What can happen to one lix. Each lix that spawns ends with exactly one `died` or `scored`. */
export type Happening =
  | { readonly type: "spawned" }
  | { readonly type: "assigned"; readonly skill: Skill; readonly player: number }
  | { readonly type: "died"; readonly cause: DeathCause }
  | { readonly type: "scored"; readonly scorers: readonly Color[] }
  | { readonly type: "lastBricks"; readonly bricksLeft: number }
  | { readonly type: "fired"; readonly gadget: FiringGadget; readonly index: number }
  | { readonly type: "hitSteel" }
  | { readonly type: "batted"; readonly hits: number };

/** The lix's number and the place of its foot. The event's color is the lix's. */
interface AtLix {
  readonly lix: number;
  readonly x: number;
  readonly y: number;
}

export type LixEvent = CourseEvent & ((Happening & AtLix) | { readonly type: "nuked" });
