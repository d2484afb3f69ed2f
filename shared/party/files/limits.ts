import { PLACE_SIDE_MAX } from "../world.js";

/** What a world or a replay may hold. The page for world authors lists these. */
export const LIMITS = {
  worldBytes: 256 * 1024,
  yamlTokens: 30_000,
  yamlAliases: 100,
  yamlDepth: 20,
  places: 64,
  placeSideTiles: PLACE_SIDE_MAX,
  /** For dungeon rooms and combat maps, where every action searches the whole grid. */
  roomSideTiles: 32,
  worldTiles: 40_000,
  terrains: 64,
  classes: 16,
  members: 8,
  npcParties: 64,
  /** In one NPC party, and in one dungeon room. */
  characters: 16,
  vehicles: 32,
  portals: 128,
  teleports: 8,
  startsOrExits: 24,
  overtimeSeconds: 600,
  replayBytes: 24 * 1024 * 1024,
  replayTicks: 108_000,
  replayInputs: 250_000,
} as const;
