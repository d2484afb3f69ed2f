import {
  type AnyEvent,
  type Assign,
  type Color,
  type GadgetContent,
  type LixEvent,
  type LixState,
  LixWorld,
} from "../../../sdk/index.js";
import { COLOR_LOOKS } from "../../theme.js";
import { capitalized } from "../../words.js";
import type { Point } from "../camera.js";
import { Effects } from "../effects.js";
import type { Hold } from "../gestures.js";
import type { KeyCommand } from "../keys.js";
import { blankContext, drawBadge, drawPointer, lighter } from "../paint.js";
import type { Frame, Scene, SceneHost } from "../scene.js";
import { Viewport } from "../viewport.js";
import { backgroundOf, type LevelArt, pictureOf } from "./art.js";
import { LixControls, type Modifier, PANEL_SLOTS, type Slot } from "./controls.js";
import { crowdsOf } from "./crowds.js";
import { type Doorplate, doorplatesOf } from "./doorplates.js";
import { firstZoom, homeOf } from "./first-view.js";
import { doorOf, drawGadget, keptGadgets } from "./gadgets.js";
import { Land } from "./land.js";
import { showEffect, soundOf } from "./reactions.js";
import { describeLix, drawAim, drawGrate, drawOwners, drawRuler, FuseSigns } from "./signs.js";
import { LixSprites } from "./sprites.js";

interface LixStatus {
  readonly slot: Slot | undefined;
  /** For each slot of the panel. */
  readonly usesLeft: readonly number[];
  readonly modifiers: readonly Modifier[];
}

const GHOST_OPACITY = 0.5;
const GHOST_DOT = "#ffffffb0";
const GRATE_DROP_MS = 350;
const MINIMAP_LAND_AGE_MS_MAX = 500;
const POINTER_CSS_PIXELS = 75;

/** A Lix race on the stage. */
export class LixScene implements Scene {
  readonly kind = "lix";
  readonly scrollsFreely = true;
  readonly controls: LixControls;
  private readonly land: Land;
  private readonly sprites = new LixSprites();
  private readonly fuseSigns = new FuseSigns();
  private readonly effects = new Effects();
  private frame: Frame | undefined;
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
  private fittedZoom: number | undefined;

  constructor(
    private readonly host: SceneHost,
    private readonly art: LevelArt,
  ) {
    const { camera } = host;
    const { width, height, torusX, torusY, land, ploder } = art.content;
    this.controls = new LixControls(host, ploder);
    this.land = new Land(pictureOf(art, land));
    this.keepsView = camera.area.width === width && camera.area.height === height;
    camera.area = { width, height, torusX, torusY };
    if (this.keepsView) return;
    this.fitZoom();
    camera.centerOn({ x: width / 2, y: height / 2 });
  }

  get status(): LixStatus {
    const { controls } = this;
    return {
      slot: controls.slot,
      usesLeft: PANEL_SLOTS.map((slot) => controls.usesLeft(slot)),
      modifiers: controls.modifiers,
    };
  }

  advance(frame: Frame): boolean {
    const { course, advice, now } = frame;
    const isNewAdvice = advice !== this.frame?.advice;
    const { width, height } = this.art.content;
    const fits = course instanceof LixWorld && course.terrain.width === width && course.terrain.height === height;
    const world = fits ? course : undefined;
    if (world?.race.setup !== this.world?.race.setup || !this.frame) this.seat(world);
    if (world !== this.world || world?.race.tick !== this.tick || frame.team !== this.frame?.team) {
      this.crowds = world ? crowdsOf(world, frame.team) : [];
      if (world) this.land.follow(world);
    }
    this.frame = frame;
    this.world = world;
    this.tick = world?.race.tick;
    if (this.color !== this.homeColor && world) {
      if (!this.keepsView) this.goHome();
      this.keepsView = false;
      this.homeColor = this.color;
    }
    if (isNewAdvice && advice?.type === "assign") {
      this.controls.choose(advice.skill);
      this.goHome();
    }
    this.controls.advance(frame, world);
    this.exitsClosedAt = world?.race.timeIsUp ? (this.exitsClosedAt ?? now) : undefined;
    const gratesDrop = this.exitsClosedAt !== undefined && now - this.exitsClosedAt < GRATE_DROP_MS;
    const isPointing = (frame.countingDown && frame.plays) || advice !== undefined || this.controls.pick !== undefined;
    const minimapLags = this.smallLand !== undefined && this.smallLand.version !== this.land.version;
    return this.effects.advance(now) || gratesDrop || isPointing || (minimapLags && this.minimapIsDue);
  }

  draw(viewport: Viewport): void {
    const { ctx } = viewport;
    const { world, frame, controls } = this;
    ctx.save();
    viewport.clipToMap(backgroundOf(this.art));
    ctx.imageSmoothingEnabled = viewport.scale < 1;
    this.drawGadgets(viewport);
    this.land.draw(viewport);
    if (world) this.drawDoorSigns(viewport, world);
    this.drawLix(viewport);
    ctx.restore();
    this.effects.draw(viewport);
    if (!world || !frame) return;
    if (frame.plays && world.spawned(frame.team) === 0) this.pointAtHatches(viewport, world, frame);
    if (controls.modifiers.includes("ruler")) {
      const { camera } = this.host;
      // A finger does not hover. It drags the map under the ruler.
      const hook = frame.pointer ?? { x: camera.screen.width / 2, y: camera.screen.height / 3 };
      drawRuler(viewport, world.terrain, camera.toMap(hook));
    }
    if (frame.advice?.type === "assign") this.pointAtAdvised(viewport, frame.advice, frame.now);
    const { aim, pick } = controls;
    if (aim) drawAim(viewport, aim, !pick);
    if (aim) pick?.drawMagnifier(viewport, aim.lix, describeLix(aim.lix));
  }

  drawMinimap(viewport: Viewport): void {
    const { ctx, pixelRatio, scale } = viewport;
    ctx.drawImage(this.shrinkLand(viewport), 0, 0);
    for (const exit of this.gadgets) {
      if (exit.kind !== "goal" || !this.color || !this.ownersOf(exit, this.world).includes(this.color)) continue;
      const color = this.color;
      viewport.sign(doorOf(exit), 8, () => drawBadge(ctx, color, 0, -3, 8));
    }
    const dot = 2 * pixelRatio;
    const { ghosts } = this;
    for (const crowd of [ghosts, ...this.crowds]) {
      if (crowd.length > 0)
        ctx.fillStyle = crowd === ghosts ? GHOST_DOT : lighter(COLOR_LOOKS[crowd[0].color].fill, 0.2);
      for (const { x, y } of crowd)
        ctx.fillRect(Math.round(x * scale - dot / 2), Math.round(y * scale - dot), dot, dot);
    }
  }

  goHome(): void {
    const { world, frame } = this;
    if (!world || !frame) return;
    const { camera } = this.host;
    const advised = frame.advice?.type === "assign" ? world.lix(frame.team, frame.advice.lix) : undefined;
    const hatches = world.race.setup.teams[frame.team].hatches.map((index) => world.map.level.hatches[index]);
    camera.centerOn(advised ?? homeOf(hatches, camera));
  }

  refit(): void {
    if (this.host.camera.zoom === this.fittedZoom) this.fitZoom();
    this.goHome();
  }

  press(at: Point): boolean {
    return this.controls.assignAt(at, false);
  }

  tap(at: Point, byTouch: boolean): void {
    if (byTouch) this.controls.assignAt(at, true);
  }

  hold(at: Point): Hold | undefined {
    return this.controls.pickFrom(at);
  }

  command(command: KeyCommand): void {
    this.controls.command(command);
  }

  notice(event: AnyEvent): void {
    if (!this.color) return;
    const sound = soundOf(event as LixEvent, this.color);
    if (sound) this.host.play(sound);
    showEffect(this.effects, event as LixEvent, this.color);
  }

  private get color(): Color | undefined {
    return this.world?.race.setup.teams[this.frame?.team ?? 0].color;
  }

  private get ghosts(): LixState[] {
    const ghost = this.frame?.ghost;
    return ghost instanceof LixWorld ? ghost.allLix() : [];
  }

  /** Shrinking the land is dear, so the minimap takes its changes only now and then. */
  private get minimapIsDue(): boolean {
    return (this.frame?.now ?? 0) - (this.smallLand?.drawnAt ?? 0) >= MINIMAP_LAND_AGE_MS_MAX;
  }

  private fitZoom(): void {
    const { camera } = this.host;
    camera.zoomTo(firstZoom(camera));
    this.fittedZoom = camera.zoom;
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

  private drawGadgets(viewport: Viewport): void {
    const { world } = this;
    for (const gadget of this.gadgets) {
      const { kind, index } = gadget;
      const firedTick = kind === "trap" || kind === "catapult" ? world?.lastFiring(kind, index) : undefined;
      drawGadget(viewport, this.art, gadget, world?.race.tick ?? 0, firedTick);
    }
  }

  private drawDoorSigns(viewport: Viewport, world: LixWorld): void {
    const closedMs = (this.frame?.now ?? 0) - (this.exitsClosedAt ?? 0);
    for (const { gadget, colors } of this.doorplates) {
      if (gadget.kind === "goal" && world.race.timeIsUp)
        drawGrate(viewport, gadget, Math.min(1, closedMs / GRATE_DROP_MS));
      drawOwners(viewport, gadget, colors);
    }
  }

  private drawLix(viewport: Viewport): void {
    viewport.ctx.globalAlpha = GHOST_OPACITY;
    this.sprites.draw(viewport, this.ghosts);
    viewport.ctx.globalAlpha = 1;
    for (const crowd of this.crowds) this.sprites.draw(viewport, crowd);
    if (this.controls.aim) this.sprites.draw(viewport, [this.controls.aim.lix]);
    viewport.ctx.imageSmoothingEnabled = true;
    for (const crowd of this.crowds)
      for (const lix of crowd) if (lix.fuse > 0 && lix.healthy) this.fuseSigns.draw(viewport, lix);
  }

  private pointAtHatches(viewport: Viewport, world: LixWorld, { team, now }: Frame): void {
    const { color, hatches } = world.race.setup.teams[team];
    for (const hatch of this.gadgets) {
      if (hatch.kind !== "hatch" || !hatches.includes(hatch.index)) continue;
      this.pointAt(viewport, doorOf(hatch), color, "You start here", now);
    }
  }

  private pointAtAdvised(viewport: Viewport, assignment: Assign, now: number): void {
    const lix = this.world?.lix(this.frame?.team ?? 0, assignment.lix);
    if (!lix) return;
    drawAim(viewport, { lix, assignment }, false);
    this.pointAt(viewport, { x: lix.x + 1, y: lix.y + 8 }, lix.color, capitalized(assignment.skill), now);
  }

  /** From above, unless there is no room on the screen. */
  private pointAt(viewport: Viewport, foot: Point, color: Color, word: string, now: number): void {
    const above = { x: foot.x, y: foot.y - 30 };
    const fromBelow = this.host.camera.toScreen(above).y < POINTER_CSS_PIXELS;
    viewport.sign(fromBelow ? foot : above, 100, (ctx) => drawPointer(ctx, color, word, now, fromBelow));
  }

  private shrinkLand({ area, scale, pixelRatio, screen }: Viewport): HTMLCanvasElement {
    const { smallLand, land } = this;
    const now = this.frame?.now ?? 0;
    const isFresh = smallLand && (smallLand.version === land.version || !this.minimapIsDue);
    if (isFresh && smallLand.canvas.width === screen.width) return smallLand.canvas;
    const viewport = new Viewport(blankContext(screen.width, screen.height), area, scale, pixelRatio);
    viewport.ctx.fillStyle = backgroundOf(this.art);
    viewport.ctx.fillRect(0, 0, screen.width, screen.height);
    viewport.ctx.imageSmoothingQuality = "medium";
    land.draw(viewport);
    this.smallLand = { canvas: viewport.ctx.canvas, version: land.version, drawnAt: now };
    return viewport.ctx.canvas;
  }
}
