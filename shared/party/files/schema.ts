import { z } from "zod";
import { NAME_LENGTH_MAX } from "../commands.js";
import { DIRECTIONS } from "../grid.js";
import { PLACE_KINDS } from "../world.js";
import { LIMITS } from "./limits.js";

export const WORLD_FORMAT = 1;

/** As ranges, since not every validator of the published schema knows Unicode properties. */
const CONTROLS = "\\x00-\\x1f\\x7f-\\x9f";

const whole = (min: number, max: number): z.ZodInt => z.int().min(min).max(max);
const line = (lengthMax: number): z.ZodString =>
  z
    .string()
    .max(lengthMax)
    .regex(new RegExp(`^[^${CONTROLS}]*$`, "u"), "must be one line of plain text");
/** YAML reads `title: 1984` as a number. */
const caption = z.union([line(100), z.number()], "must be one line of up to 100 characters");
const name = line(NAME_LENGTH_MAX).min(1);
const symbol = z.string().regex(new RegExp(`^[^\\s${CONTROLS}]$`, "u"), "must be one character, and no space");

/** A key with nothing after it is an empty list. */
function listOf<Item extends z.ZodType>(item: Item, lengthMax: number): z.ZodOptional<z.ZodNullable<z.ZodArray<Item>>> {
  return z.array(item).max(lengthMax).nullish();
}

const mask = z.array(name).min(1).max(LIMITS.classes).describe("The terrain classes that it can pass, such as [land].");

const tile = z
  .union(
    [z.tuple([name, z.int(), z.int()]), z.tuple([name, z.union([symbol, whole(0, 9)])])],
    "must be [place, x, y] or [place, symbol]",
  )
  .meta({
    id: "tile",
    description:
      "[place, x, y], from 0 at the top left; or [place, symbol], for a symbol that stands once in its grid.",
  });

const legend = z.record(symbol, name).describe("The terrain for which each character of a grid stands.");

const character = {
  name,
  hp: whole(1, 999).describe("Hit points."),
  mask: mask.optional().describe("The classes that it can pass in rooms and combats. The party mask if left out."),
};

const member = z.strictObject({
  ...character,
  damage: whole(1, 999),
  blinks: whole(0, 99).default(0).describe("How often it can teleport within a dungeon room."),
});

const terrain = z.strictObject({
  class: name.describe("Such as land, water or wall. A mask that holds the class can pass the terrain."),
  combat: name.optional().describe("The combat map for a fight on this terrain."),
  color: z
    .string('must be a color in quotes, such as "#4a8f3c"')
    .regex(/^#[0-9a-fA-F]{6}$/, 'must be a color in quotes, such as "#4a8f3c"')
    .optional(),
  glyph: z.union([symbol, z.literal("")], "must be one character in quotes").optional(),
});

const place = z.strictObject({
  kind: z.enum(PLACE_KINDS),
  parent: tile.optional().describe("For a town, the wilderness tile on which it stands."),
  legend: legend.optional(),
  grid: z.string("must be rows of text below `grid: |`").describe("One row of symbols a line."),
});

const vehicle = { name, mask, facing: z.enum(DIRECTIONS).default("north") };

const npc = z.strictObject({
  name,
  at: tile,
  hostile: z.boolean().default(false),
  characters: z
    .array(z.strictObject({ ...character, damage: whole(0, 999), count: whole(1, LIMITS.characters).default(1) }))
    .min(1)
    .max(LIMITS.characters)
    .optional()
    .describe("One harmless character of the party's name if left out."),
  vehicle: z.strictObject(vehicle).optional().describe("The vehicle that it is aboard. It stays when they are beaten."),
});

export const worldSchema = z
  .strictObject({
    $schema: z.string().optional(),
    format: z.literal(WORLD_FORMAT).describe("The version of the world format."),
    title: caption,
    author: caption.default(""),
    players: whole(1, 8).default(2).describe("The number of colors that the world is made for."),
    overtimeSeconds: whole(0, LIMITS.overtimeSeconds)
      .default(0)
      .describe("With 0, the first party home ends the race."),
    ticksPerAction: whole(1, 60).default(3).describe("A party acts at most once in this many ticks, 15 to a second."),
    gatherSteps: whole(1, 999).default(10).describe("How far from a room's portal a member may be when it is taken."),
    party: z.strictObject({
      mask,
      largest: whole(1, LIMITS.members).describe("The largest party size. Entry zones have this many tiles."),
      members: z.array(member).min(1).max(LIMITS.members).describe("The first living one leads."),
    }),
    terrains: z.record(name, terrain),
    legend: legend.optional(),
    places: z.record(name, place),
    starts: listOf(tile, LIMITS.startsOrExits),
    exits: listOf(tile, LIMITS.startsOrExits),
    portals: listOf(
      z.strictObject({ from: tile, to: tile, auto: z.boolean().default(false).describe("Fires when stepped on.") }),
      LIMITS.portals,
    ),
    teleports: listOf(z.strictObject({ name, to: tile, uses: whole(1, 99).default(1) }), LIMITS.teleports),
    vehicles: listOf(z.strictObject({ ...vehicle, at: tile }), LIMITS.vehicles),
    npcs: listOf(npc, LIMITS.npcParties),
  })
  .meta({ title: "lixrace world", description: "A world for party races." });

/** A world file of the right shape. Its names and tiles have not been checked. */
export type WorldFile = z.output<typeof worldSchema>;
export type TileName = z.output<typeof tile>;

/** The JSON Schema for editors. */
export function worldJsonSchema(): unknown {
  return z.toJSONSchema(worldSchema, { io: "input", target: "draft-7" });
}
