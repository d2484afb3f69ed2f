import { type SchemaType, schema, t } from "@colyseus/schema";
import type { KindName } from "../courses.js";
import type { BotLevel, OvertimeState, PlayerColor } from "../race/index.js";
import type { Phase } from "./messages.js";

// Generated clients decode fields by their order: add new ones at the end, and never remove one.

export const MapState = schema(
  {
    id: t.string().default(""),
    title: t.string().default(""),
    author: t.string().default(""),
    kind: t.string<KindName>().default("lix"),
    hash: t.string().default(""),
    botsKnowRoute: t.boolean().default(false),
  },
  "MapState",
);
export type MapState = SchemaType<typeof MapState>;

export const HandicapState = schema(
  {
    lix: t.string().default("1/1"),
    skills: t.string().default("1/1"),
    delay: t.uint16().default(0),
    score: t.string().default("1/1"),
  },
  "HandicapState",
);
export type HandicapState = SchemaType<typeof HandicapState>;

export const PlayerState = schema(
  {
    name: t.string().default(""),
    color: t.string<PlayerColor | "">().default(""),
    spectator: t.boolean().default(false),
    ready: t.boolean().default(false),
    connected: t.boolean().default(false),
    host: t.boolean().default(false),
    bot: t.boolean().default(false),
    botLevel: t.string<BotLevel | "">().default(""),
    handicap: t.ref(HandicapState),
    wins: t.uint16().default(0),
    playerId: t.string().default(""),
    tag: t.string().default(""),
  },
  "PlayerState",
);
export type PlayerState = SchemaType<typeof PlayerState>;

export const PositionState = schema({ hatches: t.array("uint16"), exits: t.array("uint16") }, "PositionState");
export type PositionState = SchemaType<typeof PositionState>;

export const TeamState = schema(
  {
    position: t.uint8().default(0),
    hatches: t.array("uint16"),
    exits: t.array("uint16"),
    points: t.uint16().default(0),
    score: t.float64().default(0),
    waiting: t.uint16().default(0),
    out: t.uint16().default(0),
    nuked: t.boolean().default(false),
    skills: t.map("int32"),
  },
  "TeamState",
);
export type TeamState = SchemaType<typeof TeamState>;

export const ExitState = schema({ colors: t.array("string"), open: t.boolean().default(true) }, "ExitState");
export type ExitState = SchemaType<typeof ExitState>;

export const OvertimeStatus = schema(
  { state: t.string<OvertimeState>().default("idle"), ticksLeft: t.uint32().default(0) },
  "OvertimeStatus",
);
export type OvertimeStatus = SchemaType<typeof OvertimeStatus>;

export const MatchState = schema(
  {
    phase: t.string<Phase>().default("lobby"),
    map: t.ref(MapState),
    tick: t.uint32().default(0),
    players: t.map(PlayerState),
    teams: t.map(TeamState),
    exits: t.array(ExitState),
    overtime: t.ref(OvertimeStatus),
    matchId: t.string().default(""),
    code: t.string().default(""),
    round: t.uint16().default(1),
    isPrivate: t.boolean().default(false),
    solo: t.boolean().default(false),
    grace: t.uint8().default(0),
    seating: t.array(PositionState),
    countdown: t.uint8().default(0),
    pauseReason: t.string().default(""),
    checksumTick: t.uint32().default(0),
    checksum: t.uint32().default(0),
    locked: t.boolean().default(false),
    barred: t.map("string"),
    reserved: t.boolean().default(false),
    playlist: t.array("string"),
    playlistPlayed: t.uint8().default(0),
    rated: t.boolean().default(false),
    unratedReason: t.string().default(""),
    botSearch: t.uint8().default(100),
  },
  "MatchState",
);
export type MatchState = SchemaType<typeof MatchState>;
