import type { Color, PartySight } from "../../../sdk/index.js";
import { COLOR_LOOKS } from "../../theme.js";
import type { Point } from "../camera.js";
import type { Effects } from "../effects.js";
import { drawLabel, GOLD, oval, placed, setStroke, TURN } from "../paint.js";
import type { Context2D, Viewport } from "../viewport.js";
import { drawMember, drawNpc } from "./creatures.js";
import { drawHitPoints, drawVehicle, middleOf } from "./features.js";
import { TILE } from "./tile-art.js";

type PartyToken = PartySight["rivals"][number];

/** One thing that moves from tile to tile. */
interface Token {
  readonly key: string;
  readonly tile: Point;
  readonly hp?: number;
  readonly opacity?: number;
  draw(ctx: Context2D, gait: Gait): void;
}

interface Gait {
  readonly facesLeft: boolean;
  /** The frame of its walk, while it moves. */
  readonly stride: number | undefined;
}

interface Walker extends Gait {
  readonly token: Token;
  /** In tiles, with a fraction. */
  readonly at: Point;
}

const TILES_PER_MS = 1 / 190;
const STRIDE_FRAME_MS = 45;
const LEAP_TILES_MIN = 2.5;
const FOOT_Y = 11;
/** Pale, with a dark rim: it stands out on grass, water and stone. */
export const GHOST_COLOR = "grey";
const GHOST_OPACITY = 0.75;
const HURT = "#ff7a7a";

/** The parties and creatures in a place. Each glides to the tile that the rules have put it on. */
export class PartySprites {
  private walkers = new Map<string, Walker>();
  private now = 0;
  private focusKey = "";

  constructor(private readonly effects: Effects) {}

  /** Where the camera should look. */
  get focus(): Point | undefined {
    const walker = this.walkers.get(this.focusKey);
    return walker && middleOf(walker.at);
  }

  clear(): void {
    this.walkers.clear();
  }

  /** True while any is on its way. */
  advance(sight: PartySight, color: Color, ghost: PartySight | undefined, now: number): boolean {
    const elapsedMs = now - this.now;
    this.now = now;
    this.focusKey = sight.token ? "own" : `own ${sight.actor}`;
    const tokens = [
      ...(ghost ? ghostTokens(ghost) : []),
      ...npcTokens(sight),
      ...sight.rivals.map((rival, index) => rivalToken(sight, rival, index)),
      ...ownTokens(sight, color, "own"),
    ];
    this.walkers = new Map(tokens.map((token) => [token.key, this.walk(token, elapsedMs)]));
    return [...this.walkers.values()].some(({ stride }) => stride !== undefined);
  }

  draw(viewport: Viewport): void {
    for (const walker of [...this.walkers.values()].sort((a, b) => a.token.tile.y - b.token.tile.y)) {
      viewport.around(middleOf(walker.at), 2 * TILE, (ctx) => {
        ctx.globalAlpha = walker.token.opacity ?? 1;
        walker.token.draw(ctx, walker);
      });
    }
  }

  private walk(token: Token, elapsedMs: number): Walker {
    const before = this.walkers.get(token.key);
    const { tile, hp = 0 } = token;
    const from = before?.at ?? tile;
    const hpLost = (before?.token.hp ?? 0) - hp;
    if (hpLost > 0) this.effects.word({ x: middleOf(tile).x, y: tile.y * TILE }, `-${hpLost}`, HURT);
    if (hpLost > 0) this.effects.sparks(middleOf(tile), HURT, 6, 12);
    const distance = Math.hypot(tile.x - from.x, tile.y - from.y);
    if (distance >= LEAP_TILES_MIN) this.effects.ring(middleOf(tile), "#c58bff", 26, 6);
    const glides = distance > 0 && distance < LEAP_TILES_MIN;
    const share = glides ? Math.min(1, (elapsedMs * TILES_PER_MS) / Math.min(1, distance)) : 1;
    return {
      token,
      at: share === 1 ? tile : { x: from.x + (tile.x - from.x) * share, y: from.y + (tile.y - from.y) * share },
      facesLeft: tile.x === from.x ? (before?.facesLeft ?? false) : tile.x < from.x,
      stride: distance > 0 ? Math.floor(this.now / STRIDE_FRAME_MS) : undefined,
    };
  }
}

function stand(ctx: Context2D, x: number, y: number, size: number, { facesLeft }: Gait, draw: () => void): void {
  placed(ctx, facesLeft ? -x : x, y, 0, size, () => {
    oval(ctx, 0, -0.3, 6, 2, "#14101f50");
    if (facesLeft) ctx.scale(-1, 1);
    draw();
  });
}

function drawHalo(ctx: Context2D, color: string): void {
  ctx.beginPath();
  ctx.ellipse(0, FOOT_Y - 1, 13.5, 5.5, 0, 0, TURN);
  setStroke(ctx, color, 1.8);
  ctx.stroke();
}

/** A whole party on one tile: its leader, with up to two more behind. */
function drawParty(
  ctx: Context2D,
  { color, vehicle, fighting }: PartyToken,
  members: PartySight["members"],
  gait: Gait,
): void {
  if (vehicle) drawVehicle(ctx, vehicle.name, vehicle.facing, COLOR_LOOKS[color].fill);
  const living = [...members.entries()].filter(([, { hp }]) => hp > 0).slice(0, vehicle ? 1 : 3);
  const places = vehicle
    ? [[-4, 6, 0.9]]
    : [
        [1, FOOT_Y + 1, 1.25],
        [-8.5, FOOT_Y - 4, 0.95],
        [9, FOOT_Y - 5, 0.9],
      ];
  for (const [rank, [number, { name }]] of [...living.entries()].reverse()) {
    const [x, y, size] = places[rank];
    stand(ctx, x, y, size, gait, () => drawMember(ctx, color, name, number, vehicle ? undefined : gait.stride));
  }
  if (fighting) drawLabel(ctx, "fighting", 0, -19, 7, HURT);
}

function rivalToken({ members }: PartySight, rival: PartyToken, index: number): Token {
  const party = members.slice(0, 1).map((member) => ({ ...member, hp: 1 }));
  return {
    key: rival.color,
    tile: rival,
    draw(ctx, gait) {
      // Parties pass through each other, so each stands a little aside.
      const angle = (index * TURN) / 7 + 3.6;
      placed(ctx, 13 * Math.cos(angle), 7 * Math.sin(angle) - 4, 0, 0.85, () => drawParty(ctx, rival, party, gait));
    },
  };
}

function ownTokens({ token, members, actor, status }: PartySight, color: Color, key: string): Token[] {
  if (token) {
    const draw = (ctx: Context2D, gait: Gait): void => {
      if (!token.vehicle) drawHalo(ctx, COLOR_LOOKS[color].fill);
      drawParty(ctx, { ...token, color }, members, gait);
    };
    return [{ key, tile: token, opacity: status === "racing" || status === "waiting" ? 1 : 0.5, draw }];
  }
  return members.flatMap(({ at, name, hp, hpMax }, number) => {
    const draw = (ctx: Context2D, gait: Gait): void => {
      if (number === actor) drawHalo(ctx, GOLD);
      stand(ctx, 0, FOOT_Y, 1.3, gait, () => drawMember(ctx, color, name, number, gait.stride));
      drawHitPoints(ctx, hp / hpMax, "#6fe08a");
    };
    return at ? [{ key: `${key} ${number}`, tile: at, hp, draw }] : [];
  });
}

function ghostTokens(ghost: PartySight): Token[] {
  return ownTokens(ghost, GHOST_COLOR, "ghost").map(({ key, tile, draw }, index) => ({
    key,
    tile,
    opacity: GHOST_OPACITY,
    draw(ctx, gait) {
      draw(ctx, gait);
      if (index === 0) drawLabel(ctx, "Record", 0, -22, 8);
    },
  }));
}

function npcTokens({ npcs, token }: PartySight): Token[] {
  return npcs.map((npc, index) => ({
    // A death renumbers the rest, who must not then glide to each other's tiles.
    key: `npc ${index} of ${npcs.length}`,
    tile: npc,
    hp: npc.hp,
    draw(ctx, gait) {
      const { name, hostile, vehicle, hp, hpMax } = npc;
      if (vehicle) drawVehicle(ctx, vehicle.name, vehicle.facing, hostile ? "#2c2640" : undefined);
      else if (hostile && token) drawHalo(ctx, HURT);
      stand(ctx, vehicle ? -4 : 0, vehicle ? 6 : FOOT_Y, vehicle ? 0.9 : 1.3, gait, () => drawNpc(ctx, name, hostile));
      if (hostile && !token) drawHitPoints(ctx, hp / hpMax, HURT);
    },
  }));
}
