import { entryZones } from "../../../shared/party/files/checks.js";
import { NONE } from "../../../shared/party/grid.js";
import { placeOf, type Spot, spotAt, type World } from "../../../shared/party/world.js";
import { seat } from "../../../shared/race/index.js";
import { Canvas, LETTER_HEIGHT_DOTS, LETTER_WIDTH_DOTS, type Pixel } from "./canvas.js";

const PREVIEW_SIDE_PIXELS = 320;
const TILE_PIXELS = 16;
const DOT_PIXELS = 2;
const LETTER_PIXELS = LETTER_WIDTH_DOTS * DOT_PIXELS;
/** Around each place, with room for its name and for labels at its edge. */
const MARGIN_PIXELS = 40;
const SHEET_WIDTH_PIXELS = 1100;

const BACKGROUND = "#17161d";
const WHITE = "#ffffff";
const BLACK = "#000000";
const MARKS = {
  start: WHITE,
  exit: "#ffd640",
  town: "#ff9a3c",
  vehicle: "#7a4a1e",
  enemy: "#e5322d",
  npc: "#c9c9c9",
  "entry zone": "#7dffb0",
  "auto portal": "#ff5cf0",
  portal: "#b79cff",
  teleport: "#5ff0ff",
};

/** Some places of a world, each with its top left corner on a canvas. */
class Sheet {
  constructor(
    readonly world: World,
    readonly canvas: Canvas,
    readonly corners: ReadonlyMap<number, Pixel>,
    private readonly tilePixels: number,
  ) {
    for (const [place, { x, y }] of corners) {
      const grid = world.grids[place];
      for (const [tile, terrain] of grid.terrain.entries()) {
        const point = grid.pointOf(tile);
        const corner = { x: x + point.x * tilePixels, y: y + point.y * tilePixels };
        canvas.fill(corner, tilePixels, tilePixels, world.data.terrains[terrain].color);
      }
    }
  }

  /** Undefined if its place is not on the sheet. */
  centerOf(spot: Spot): Pixel | undefined {
    const corner = this.corners.get(placeOf(spot));
    if (!corner) return undefined;
    const { x, y } = this.world.positionOf(spot);
    return {
      x: corner.x + Math.floor((x + 0.5) * this.tilePixels),
      y: corner.y + Math.floor((y + 0.5) * this.tilePixels),
    };
  }

  mark(spot: Spot, color: string, share = 0.75): void {
    const center = this.centerOf(spot);
    if (!center) return;
    const side = Math.ceil(this.tilePixels * share);
    this.canvas.square(center, side + 2, BLACK);
    this.canvas.square(center, side, color);
  }

  link(from: Spot, to: Spot, color: string, isDashed: boolean): void {
    const [start, end] = [this.centerOf(from), this.centerOf(to)];
    if (start && end) this.canvas.line(start, end, 2, color, isDashed);
    this.mark(to, color, 0.35);
  }

  markThings(): void {
    const { places, portals, vehicles, npcs, starts, exits } = this.world.data;
    for (const { parent } of places) this.mark(parent, MARKS.town);
    for (const { from, auto } of portals) this.mark(from, MARKS[auto ? "auto portal" : "portal"]);
    for (const { spot } of vehicles) this.mark(spot, MARKS.vehicle);
    for (const { spot, hostile } of npcs) this.mark(spot, MARKS[hostile ? "enemy" : "npc"]);
    for (const spot of starts) this.mark(spot, MARKS.start);
    for (const spot of exits) this.mark(spot, MARKS.exit);
  }
}

/** The place of the first start. */
export function drawPreview(world: World): Uint8Array {
  const place = placeOf(world.data.starts[0]);
  const { width, height } = world.grids[place];
  const tilePixels = Math.floor(PREVIEW_SIDE_PIXELS / Math.max(width, height));
  const canvas = new Canvas(width * tilePixels, height * tilePixels, BACKGROUND);
  new Sheet(world, canvas, new Map([[place, { x: 0, y: 0 }]]), tilePixels).markThings();
  return canvas.encode();
}

const caption = (name: string, kind: string): string =>
  `${name}: ${kind}`.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", "-").toUpperCase();

/** Sets the places in rows, as words are set in lines. A key to the marks goes below them. */
function layOut(world: World): { corners: Map<number, Pixel>; width: number; height: number } {
  const sizes = world.data.places.map(({ name, kind, width, height }) => ({
    width: Math.max(width * TILE_PIXELS, caption(name, kind).length * LETTER_PIXELS) + MARGIN_PIXELS,
    height: height * TILE_PIXELS + MARGIN_PIXELS,
  }));
  const width = Math.max(SHEET_WIDTH_PIXELS, ...sizes.map((size) => size.width + MARGIN_PIXELS));
  const corners = new Map<number, Pixel>();
  let [x, y, bottom] = [MARGIN_PIXELS, MARGIN_PIXELS, 0];
  for (const [place, size] of sizes.entries()) {
    if (x + size.width > width) [x, y] = [MARGIN_PIXELS, bottom];
    corners.set(place, { x, y });
    x += size.width;
    bottom = Math.max(bottom, y + size.height);
  }
  return { corners, width, height: bottom + MARGIN_PIXELS / 2 };
}

function drawKey(canvas: Canvas, y: number): void {
  let x = MARGIN_PIXELS;
  for (const [name, color] of Object.entries(MARKS)) {
    canvas.fill({ x, y }, 10, 10, color);
    canvas.write({ x: x + 16, y }, name.toUpperCase(), DOT_PIXELS, WHITE);
    x += 36 + name.length * LETTER_PIXELS;
  }
}

/** Such as `h0 AC`: start 0 belongs to the starting positions A and C. Labels of one tile are stacked. */
function drawLabels(sheet: Sheet, colorCount: number): void {
  const { starts, exits } = sheet.world.data;
  const { positions } = seat(starts.length, exits.length, colorCount);
  const plateHeight = (LETTER_HEIGHT_DOTS + 2) * DOT_PIXELS;
  const lists = [["hatches", starts, MARKS.start] as const, ["exits", exits, MARKS.exit] as const];
  for (const [list, spots, color] of lists) {
    for (const [index, spot] of spots.entries()) {
      const center = sheet.centerOf(spot);
      if (!center) continue;
      const letters = positions.flatMap((share, position) =>
        share[list].includes(index) ? ["ABCDEFGHI"[position]] : [],
      );
      const text = `${list[0]}${index} ${letters.join("") || "OFF"}`;
      const width = text.length * LETTER_PIXELS + DOT_PIXELS;
      const stacked = spots.slice(0, index).filter((other) => other === spot).length;
      const [x, y] = [center.x - width / 2, center.y + TILE_PIXELS / 2 + stacked * plateHeight];
      sheet.canvas.fill({ x, y }, width, plateHeight, color);
      sheet.canvas.write({ x: x + DOT_PIXELS, y: y + DOT_PIXELS }, text, DOT_PIXELS, BLACK);
    }
  }
}

/** Every place with its entry zones, the links between places, and who owns each start and exit. */
export function drawSeating(world: World, colorCount: number): Uint8Array {
  const { places, portals, teleports } = world.data;
  const { corners, width, height } = layOut(world);
  const canvas = new Canvas(width, height, BACKGROUND);
  const sheet = new Sheet(world, canvas, corners, TILE_PIXELS);
  for (const [place, { x, y }] of corners) {
    const { name, kind, parent } = places[place];
    canvas.write({ x, y: y - 16 }, caption(name, kind), DOT_PIXELS, WHITE);
    const standsOn = parent === NONE ? undefined : sheet.centerOf(parent);
    if (standsOn) canvas.line(standsOn, { x, y }, 2, MARKS.town, true);
  }
  for (const { place, tiles } of entryZones(world)) {
    for (const tile of tiles) sheet.mark(spotAt(place, tile), MARKS["entry zone"], 0.5);
  }
  for (const { from, to, auto } of portals) sheet.link(from, to, MARKS[auto ? "auto portal" : "portal"], !auto);
  for (const { to } of teleports) sheet.mark(to, MARKS.teleport);
  sheet.markThings();
  drawLabels(sheet, colorCount);
  drawKey(canvas, height - MARGIN_PIXELS + 10);
  return canvas.encode();
}
