import * as z from "zod/mini";
import type { Team } from "../../race/lineup.js";
import { SKILLS } from "../skills.js";

export const ROUTES_VERSION = 1;

/** A search reads the terrain this far ahead in every tick. */
const BEFORE_PIXELS_MAX = 200;

const index = z.int().check(z.nonnegative());
const pixels = z.int().check(z.nonnegative());

const moveSchema = z.object({
  skill: z.enum(SKILLS),
  /** An x, the leg's next wall or edge wherever that is by now, or any ground with room for a jump. Else anywhere. */
  at: z.optional(z.union([pixels, z.enum(["wall", "edge", "flat"])])),
  /** How far before that place the skill is best given. */
  before: z.optional(pixels.check(z.maximum(BEFORE_PIXELS_MAX))),
  /** The move only saves time. The solver works that out by itself. */
  shortcut: z.optional(z.boolean()),
});

const legSchema = z.object({
  /** Where a lix's foot is: x, y, width and height. Where areas overlap, the later leg counts. */
  area: z.tuple([pixels, pixels, pixels, pixels]),
  /** A lix that walks the other way is turned. */
  heading: z.optional(z.enum(["left", "right"])),
  moves: z.array(moveSchema),
});

const routeSchema = z.object({
  /** Without one, the route serves every hatch. */
  hatch: z.optional(index),
  exit: index,
  legs: z.array(legSchema).check(z.minLength(1)),
});

const fileSchema = z.object({ version: z.literal(ROUTES_VERSION), routes: z.array(routeSchema) });

export type Move = z.infer<typeof moveSchema>;
export type Leg = z.infer<typeof legSchema>;
export type Route = z.infer<typeof routeSchema>;

/** The routes in a routes file. A file that is broken, or of another version, has none. */
export function parseRoutes(text: string | undefined): Route[] {
  if (text === undefined) return [];
  try {
    return fileSchema.parse(JSON.parse(text.trim())).routes;
  } catch {
    return [];
  }
}

/** The legs of the routes that lead a team from its hatches to its exits. */
export function legsOf(text: string | undefined, { hatches, exits }: Team): Leg[] {
  const routes = parseRoutes(text).filter(({ exit }) => exits.includes(exit));
  const used = new Set(hatches.flatMap((own) => routes.find(({ hatch = own }) => hatch === own) ?? []));
  return [...used].flatMap(({ legs }) => legs);
}
