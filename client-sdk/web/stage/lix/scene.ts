import {
  type AnyEvent,
  type Color,
  type GadgetContent,
  type LixEvent,
  type LixState,
  LixWorld,
} from "../../../sdk/index.js";
import { COLOR_LOOKS } from "../../theme.js";
import type { Point } from "../camera.js";
import { Effects } from "../effects.js";
import type { KeyCommand } from "../keys.js";
import { Lens } from "../lens.js";
import { blankPen, drawBadge, drawPointer, lighter } from "../paint.js";
import type { Moment, Scene, SceneHost } from "../scene.js";
import { backgroundOf, type LevelArt, pictureOf } from "./art.js";
import { Atlas } from "./atlas.js";
import { crowdsOf } from "./crowds.js";
import { type Doorplate, doorplatesOf } from "./doorplates.js";
import { firstZoom, homeOf } from "./first-view.js";
import { doorOf, drawGadget, keptGadgets } from "./gadgets.js";
import { Hand, type Modifier, PANEL_SLOTS, type Slot } from "./hand.js";
import { Land } from "./land.js";
import { showEffect, soundOf } from "./reactions.js";
import { drawAim, drawGrate, drawOwners, drawRuler, FuseSigns } from "./signs.js";

interface LixStatus {
  readonly slot: Slot | undefined;
  /** For each slot of the panel. */
  readonly usesLeft: readonly number[];
  readonly modifiers: readonly Modifier[];
}

const GHOST_OPACITY = 0.5;
const GRATE_DROP_MS = 350;
const MINIMAP_LAND_AGE_MS_MAX = 500;
const POINTER_CSS_PIXELS = 75;

/** A Lix race on the stage. */
export class LixScene implements Scene {
  readonly kind = "lix";
  readonly scrollsFreely = true;
  readonly hand: Hand;
  private readonly land: Land;
  private readonly atlas = new Atlas();
  private readonly fuseSigns = new FuseSigns();
  private readonly effects = new Effects();
  private moment: Moment | undefined;
  private world: LixWorld | undefined;
  private tick: number | undefined;
  private gadgets: readonly GadgetContent[] = [];
  private doorplates: Doorplate[] = [];
  /** By team, with the player's own last. */
  private crowds: readonly (readonly LixState[])[] = [];
  private exitsClosedAt: number | undefined;
  private smallLand: { canvas: HTMLCanvasElement; version: number; drawnAt: number } | undefined;
  /** Whose hatches the camera last went to. */
  private homeColor: Color | undefined;
  /** A map's next version in a playtest opens on the same view. */
  private keepsView: boolean;

  constructor(
    private readonly host: SceneHost,
    private readonly art: LevelArt,
  ) {
    const { camera } = host;
    const { width, height, torusX, torusY, land, ploder } = art.content;
    this.hand = new Hand(host, ploder);
    this.land = new Land(pictureOf(art, land));
    this.keepsView = camera.area.width === width && camera.area.height === height;
    camera.area = { width, height, torusX, torusY };
    if (this.keepsView) return;
    camera.zoomTo(firstZoom(camera));
    camera.centerOn({ x: width / 2, y: height / 2 });
  }

  get status(): LixStatus {
    const { hand } = this;
    return { slot: hand.slot, usesLeft: PANEL_SLOTS.map((slot) => hand.usesLeft(slot)), modifiers: hand.modifiers };
  }

  advance(moment: Moment): boolean {
    const { course, now } = moment;
    const { width, height } = this.art.content;
    const fits = course instanceof LixWorld && course.terrain.width === width && course.terrain.height === height;
    const world = fits ? course : undefined;
    if (world?.race.setup !== this.world?.race.setup || !this.moment) this.seat(world);
    if (world !== this.world || world?.race.tick !== this.tick || moment.team !== this.moment?.team) {
      this.crowds = world ? crowdsOf(world, moment.team) : [];
      if (world) this.land.follow(world);
    }
    this.moment = moment;
    this.world = world;
    this.tick = world?.race.tick;
    if (this.color !== this.homeColor && world) {
      if (!this.keepsView) this.goHome();
      this.keepsView = false;
      this.homeColor = this.color;
    }
    this.hand.advance(moment, world);
    this.exitsClosedAt = world?.race.timeIsUp ? (this.exitsClosedAt ?? now) : undefined;
    const gratesDrop = this.exitsClosedAt !== undefined && now - this.exitsClosedAt < GRATE_DROP_MS;
    return this.effects.advance(now) || gratesDrop || (moment.countingDown && moment.plays);
  }

  draw(lens: Lens): void {
    const { pen } = lens;
    const { world, moment, hand } = this;
    pen.save();
    lens.clipToMap(backgroundOf(this.art));
    pen.imageSmoothingEnabled = lens.scale < 1;
    this.drawGadgets(lens);
    this.land.draw(lens);
    if (world) this.drawDoorSigns(lens, world);
    this.drawLix(lens);
    pen.restore();
    this.effects.draw(lens);
    if (!world || !moment) return;
    if (moment.plays && world.spawned(moment.team) === 0) this.pointAtHatches(lens, world, moment);
    if (hand.modifiers.includes("ruler")) {
      const { camera } = this.host;
      // A finger does not hover. It drags the map under the ruler.
      const hook = moment.pointer ?? { x: camera.screen.width / 2, y: camera.screen.height / 3 };
      drawRuler(lens, world.terrain, camera.toMap(hook));
    }
    if (hand.aim) drawAim(lens, hand.aim);
  }

  drawMinimap(lens: Lens): void {
    const { pen, pixelRatio, scale } = lens;
    pen.drawImage(this.shrinkLand(lens), 0, 0);
    for (const exit of this.gadgets) {
      if (exit.kind !== "goal" || !this.color || !this.ownersOf(exit, this.world).includes(this.color)) continue;
      const color = this.color;
      lens.sign(doorOf(exit), 8, () => drawBadge(pen, color, 0, -3, 8));
    }
    const dot = 2 * pixelRatio;
    for (const crowd of this.crowds) {
      if (crowd.length > 0) pen.fillStyle = lighter(COLOR_LOOKS[crowd[0].color].fill, 0.2);
      for (const { x, y } of crowd)
        pen.fillRect(Math.round(x * scale - dot / 2), Math.round(y * scale - dot), dot, dot);
    }
  }

  goHome(): void {
    const { world, moment } = this;
    if (!world || !moment) return;
    const hatches = world.race.setup.teams[moment.team].hatches.map((index) => world.map.level.hatches[index]);
    this.host.camera.centerOn(homeOf(hatches, this.host.camera));
  }

  press(at: Point): boolean {
    return this.hand.assignAt(at, false);
  }

  tap(at: Point, byTouch: boolean): void {
    if (byTouch) this.hand.assignAt(at, true);
  }

  command(command: KeyCommand): void {
    this.hand.command(command);
  }

  notice(event: AnyEvent): void {
    if (!this.color) return;
    const sound = soundOf(event as LixEvent, this.color);
    if (sound) this.host.play(sound);
    showEffect(this.effects, event as LixEvent, this.color);
  }

  private get color(): Color | undefined {
    return this.world?.race.setup.teams[this.moment?.team ?? 0].color;
  }

  private seat(world: LixWorld | undefined): void {
    const { hatchesKept = 0, exitOwners = [] } = world?.race.setup ?? {};
    this.gadgets = keptGadgets(this.art, { hatchesKept, exitsKept: exitOwners.length });
    this.doorplates = doorplatesOf(this.gadgets, (gadget) => this.ownersOf(gadget, world));
  }

  private ownersOf({ kind, index }: GadgetContent, world: LixWorld | undefined): Color[] {
    const teams = world?.race.setup.teams ?? [];
    return teams
      .filter((team) => (kind === "hatch" ? team.hatches : team.exits).includes(index))
      .map(({ color }) => color);
  }

  private drawGadgets(lens: Lens): void {
    const { world } = this;
    for (const gadget of this.gadgets) {
      const { kind, index } = gadget;
      const firedTick = kind === "trap" || kind === "catapult" ? world?.lastFiring(kind, index) : undefined;
      drawGadget(lens, this.art, gadget, world?.race.tick ?? 0, firedTick);
    }
  }

  private drawDoorSigns(lens: Lens, world: LixWorld): void {
    const closedMs = (this.moment?.now ?? 0) - (this.exitsClosedAt ?? 0);
    for (const { gadget, colors } of this.doorplates) {
      if (gadget.kind === "goal" && world.race.timeIsUp) drawGrate(lens, gadget, Math.min(1, closedMs / GRATE_DROP_MS));
      drawOwners(lens, gadget, colors);
    }
  }

  private drawLix(lens: Lens): void {
    const ghost = this.moment?.ghost;
    if (ghost instanceof LixWorld) {
      lens.pen.globalAlpha = GHOST_OPACITY;
      this.atlas.draw(lens, ghost.allLix());
      lens.pen.globalAlpha = 1;
    }
    for (const crowd of this.crowds) this.atlas.draw(lens, crowd);
    if (this.hand.aim) this.atlas.draw(lens, [this.hand.aim.lix]);
    lens.pen.imageSmoothingEnabled = true;
    for (const crowd of this.crowds)
      for (const lix of crowd) if (lix.fuse > 0 && lix.healthy) this.fuseSigns.draw(lens, lix);
  }

  private pointAtHatches(lens: Lens, world: LixWorld, { team, now }: Moment): void {
    const { color, hatches } = world.race.setup.teams[team];
    for (const hatch of this.gadgets) {
      if (hatch.kind !== "hatch" || !hatches.includes(hatch.index)) continue;
      const door = doorOf(hatch);
      const above = { x: door.x, y: door.y - 30 };
      const fromBelow = this.host.camera.toScreen(above).y < POINTER_CSS_PIXELS;
      lens.sign(fromBelow ? door : above, 100, (pen) => drawPointer(pen, color, "You start here", now, fromBelow));
    }
  }

  private shrinkLand({ area, scale, pixelRatio, screen }: Lens): HTMLCanvasElement {
    const { smallLand, land } = this;
    const now = this.moment?.now ?? 0;
    const isFresh =
      smallLand && (smallLand.version === land.version || now - smallLand.drawnAt < MINIMAP_LAND_AGE_MS_MAX);
    if (isFresh && smallLand.canvas.width === screen.width) return smallLand.canvas;
    const lens = new Lens(blankPen(screen.width, screen.height), area, scale, pixelRatio);
    lens.pen.fillStyle = backgroundOf(this.art);
    lens.pen.fillRect(0, 0, screen.width, screen.height);
    lens.pen.imageSmoothingQuality = "medium";
    land.draw(lens);
    this.smallLand = { canvas: lens.pen.canvas, version: land.version, drawnAt: now };
    return lens.pen.canvas;
  }
}
