import { type Color, type Command, type PartySight, pathTo } from "../../../sdk/index.js";
import { COLOR_LOOKS } from "../../theme.js";
import { listed } from "../../words.js";
import type { Point } from "../camera.js";
import { drawBrackets, drawLabel, INK, oval, PAPER } from "../paint.js";
import type { Viewport } from "../viewport.js";
import { actingTile, nearestTile, type ShownParty, STEPS } from "./controls.js";
import { drawExit, drawPortal, drawTown, drawVehicle, middleOf } from "./features.js";
import { TILE } from "./tile-art.js";

const BEYOND_EDGE: Partial<Record<PartySight["place"]["kind"], string>> = { town: "Leave town", combat: "Flee" };

/** Everything in a place that stays on its tile. */
export function drawFixtures(viewport: Viewport, { course, sight }: ShownParty): void {
  const { tick, timeIsUp } = course.race;
  for (const town of sight.towns) viewport.around(middleOf(town), TILE, drawTown);
  for (const portal of sight.portals)
    viewport.around(middleOf(portal), TILE, (ctx) => drawPortal(ctx, portal.auto, tick));
  for (const exit of sight.exits)
    viewport.around(middleOf(exit), 2 * TILE, (ctx) => drawExit(ctx, exit.colors, !timeIsUp, tick));
  for (const { name, facing, ...tile } of sight.vehicles)
    viewport.around(middleOf(tile), TILE, (ctx) => drawVehicle(ctx, name, facing));
  for (const town of sight.towns) drawCaption(viewport, town, town.name);
}

export function drawCaption(viewport: Viewport, { x, y }: Point, text: string): void {
  viewport.sign({ x: (x + 0.5) * TILE, y: (y + 1) * TILE }, 200, (ctx) => drawLabel(ctx, text, 0, 9, 13));
}

export function drawTileCursor(viewport: Viewport, tile: Point, color: string): void {
  viewport.around(middleOf(tile), TILE, (ctx) => drawBrackets(ctx, TILE / 2 - 1, TILE / 2 - 1, color, 1.4));
}

const lastWays = new WeakMap<ShownParty, Point & { readonly path: readonly Command[] }>();

/** A search floods the whole place, and frames come far more often than the party or the goal changes. */
function wayTo(shown: ShownParty, { x, y }: Point): readonly Command[] {
  const last = lastWays.get(shown);
  if (last?.x === x && last.y === y) return last.path;
  const path = pathTo(shown.course, shown.team, x, y);
  lastWays.set(shown, { x, y, path });
  return path;
}

/** Dots along the way to a tile. False if there is none. */
export function drawWay(viewport: Viewport, shown: ShownParty, goal: Point): boolean {
  const { sight } = shown;
  const path = wayTo(shown, nearestTile(sight, goal));
  let tile = actingTile(sight) ?? goal;
  for (const command of path.slice(0, -1)) {
    if (command.verb !== "step") break;
    tile = { x: tile.x + STEPS[command.direction].x, y: tile.y + STEPS[command.direction].y };
    viewport.around(middleOf(tile), 4, (ctx) => oval(ctx, 0, 0, 2, 2, PAPER, INK));
  }
  return path.length > 0;
}

/** The most notable thing on a tile, in words. */
export function describeTile(sight: PartySight, { x, y }: Point): string | undefined {
  const { place, terrains } = sight;
  const here = <Thing extends Point>(things: readonly Thing[]): Thing | undefined =>
    things.find((thing) => thing.x === x && thing.y === y);
  const creature = here([
    ...sight.npcs,
    ...sight.members.flatMap((member) => (member.at ? [{ ...member, ...member.at, hostile: true }] : [])),
  ]);
  const [portal, exit] = [here(sight.portals), here(sight.exits)];
  if (creature) return creature.hostile ? `${creature.name} · ${creature.hp}/${creature.hpMax}` : creature.name;
  if (exit) return `Exit of ${exit.colors.map((color) => COLOR_LOOKS[color].label).join(", ")}`;
  if (portal) return portal.to.place === place.name ? "Portal" : `To ${portal.to.place}`;
  if (here(sight.towns)) return undefined;
  if (x < 0 || y < 0 || x >= place.width || y >= place.height) return BEYOND_EDGE[place.kind];
  return here(sight.vehicles)?.name ?? terrains[place.terrain[y * place.width + x]].name;
}

/** How the race ended for a party, if it has. */
export function describeEnding(
  { status, token, exits }: PartySight,
  color: Color,
): { text: string; isRefusal: boolean } | undefined {
  const whose = `${COLOR_LOOKS[color].label}'s party`;
  if (status === "dead") return { text: `${whose} is dead.`, isRefusal: true };
  if (status === "resigned") return { text: `${whose} has resigned.`, isRefusal: false };
  if (status !== "finished") return undefined;
  const owners = exits.filter(({ x, y }) => x === token?.x && y === token.y).flatMap(({ colors }) => colors);
  if (owners.includes(color)) return { text: `${whose} has reached its exit.`, isRefusal: false };
  const rivals = listed(owners.map((owner) => COLOR_LOOKS[owner].label));
  return { text: `${whose} took the wrong exit, and its points go to ${rivals}.`, isRefusal: true };
}
