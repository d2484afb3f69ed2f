import type { PartyAction } from "../../../shared/party/commands.js";
import { mapContent } from "../../../shared/party/content.js";
import { LIMITS } from "../../../shared/party/files/limits.js";
import { loadWorld } from "../../../shared/party/files/load.js";
import { parseWorld, worldText } from "../../../shared/party/files/parse.js";
import { readReplay, writeReplay } from "../../../shared/party/files/replay.js";
import { nameSpot } from "../../../shared/party/files/report.js";
import { PartyMap } from "../../../shared/party/map.js";
import type { World } from "../../../shared/party/world.js";
import { type MapInfo, type Recording, TICKS_PER_SECOND } from "../../../shared/race/index.js";
import { decodeText } from "../../../shared/text/decode.js";
import type { MapCheck, MapFormat, MapSource } from "../format.js";
import { drawPreview, drawSeating } from "./pictures.js";
import { verifyParty } from "./verify.js";

/** A key that only a world has, in YAML or in JSON. */
const WORLD_KEY = /(^|[{,])[ \t]*"?(terrains|places|party|ticksPerAction)"?[ \t]*:/m;
/** A Lix file may hold any words in its title, but has no line that begins as these do. */
const YAML_OR_JSON = /^[ \t]*(\{|"?(format|title|terrains|places|party)"?[ \t]*:)/m;

/** World files and their replays. */
export const partyFormat: MapFormat = {
  kind: "party",
  mapExtensions: [".yaml", ".yml"],
  replayExtension: ".json",
  replayBytesMax: LIMITS.replayBytes,
  loneFiles: {},
  resembles: (file) => YAML_OR_JSON.test(beginning(file)),
  describe,
  gather: (file) => ({ kind: "party", file, tiles: {} }),
  lacksTiles: () => false,
  check,
  render: (source) => ({ "map.json": new TextEncoder().encode(JSON.stringify(mapContent(playable(source)))) }),
  preview: (source) => drawPreview(playable(source)),
  drawSeating: (source, colorCount) => drawSeating(playable(source), colorCount),
  writeMap: ({ file }) => new TextEncoder().encode(decodeText(file).text),
  readReplay,
  writeReplay: ({ file }, recording) => writeReplay(file, recording),
  verify: (map, recording) => verifyParty(map as PartyMap, recording as Recording<PartyAction>),
};

function beginning(file: Uint8Array): string {
  return worldText(file.subarray(0, LIMITS.worldBytes));
}

/** A broken world is still listed, so that its author gets the checker's report. Other YAML is no map. */
function describe(bytes: Uint8Array): MapInfo | undefined {
  const { file } = parseWorld(bytes);
  if (!file && !WORLD_KEY.test(beginning(bytes))) return undefined;
  return {
    title: String(file?.title ?? ""),
    author: String(file?.author ?? ""),
    players: file?.players ?? 1,
    hatchCount: file?.starts?.length ?? 0,
    exitCount: file?.exits?.length ?? 0,
    overtimeTicks: (file?.overtimeSeconds ?? 0) * TICKS_PER_SECOND,
    requiredPoints: 1,
  };
}

function check({ file }: MapSource): MapCheck {
  const { world, problems } = loadWorld(file);
  if (!world) return { problems, columns: () => ({ status: "broken" }) };
  const { players, overtimeTicks, starts, exits, places, members, npcs, vehicles, portals } = world.data;
  const lists = { hatches: starts, goals: exits, places, members, npcs, vehicles, portals };
  const counts = Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, list.length]));
  return {
    problems,
    map: new PartyMap(world),
    landmarks: {
      hatches: starts.map((spot) => nameSpot(world, spot)),
      exits: exits.map((spot) => nameSpot(world, spot)),
    },
    columns: () => ({ status: "ok", players, overtime_seconds: overtimeTicks / TICKS_PER_SECOND, ...counts }),
  };
}

function playable({ file }: MapSource): World {
  const { world, problems } = loadWorld(file, { searchRoutes: false });
  if (!world) throw new Error(`the world cannot be drawn: ${problems[0].message}`);
  return world;
}
