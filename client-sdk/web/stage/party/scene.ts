import {
  type AnyEvent,
  type Color,
  type Command,
  isPartyCourse,
  type OutcomeEvent,
  type PartySight,
  sightOf,
} from "../../../sdk/index.js";
import { COLOR_LOOKS } from "../../theme.js";
import { clamp, type Point } from "../camera.js";
import { Effects } from "../effects.js";
import type { KeyCommand } from "../keys.js";
import { drawBadge, drawLabel, drawPointer, GOLD, INK, oval, PAPER } from "../paint.js";
import type { Frame, Message, Scene, SceneHost } from "../scene.js";
import type { Viewport } from "../viewport.js";
import { actingTile, HEADINGS, PartyControls, possibleIn, type ShownParty, STEPS } from "./controls.js";
import { middleOf } from "./features.js";
import { areaOf, Ground } from "./ground.js";
import { describeEnding, describeTile, drawCaption, drawFixtures, drawTileCursor, drawWay } from "./guides.js";
import { GHOST_COLOR, PartySprites } from "./sprites.js";
import { TILE } from "./tile-art.js";

export interface PartyStatus extends Pick<PartySight, "mode" | "actor" | "teleports"> {
  readonly members: readonly Omit<PartySight["members"][number], "at">[];
  /** Those that would be carried out now. */
  readonly verbs: readonly Command["verb"][];
  readonly aimsBlink: boolean;
}

const MESSAGE_MS = 4000;
const ZOOM_RANGE = [1.25, 2.25] as const;
const CAMERA_LAG_MS = 120;
/** The outcomes of commands that were carried out. */
const CARRIED_OUT: readonly OutcomeEvent["code"][] = ["success", "entered-dungeon", "fought-combat"];

/** A party race on the stage. It shows the place where one party is. */
export class PartyScene implements Scene {
  readonly kind = "party";
  shown: ShownParty | undefined;
  private readonly controls = new PartyControls((command) => this.host.act({ type: "command", ...command }));
  private readonly effects = new Effects();
  private readonly sprites = new PartySprites(this.effects);
  private place: { key: string; ground: Ground; thumbnail: HTMLCanvasElement } | undefined;
  private frame: Frame | undefined;
  /** While it is in the same place. */
  private ghost: PartySight | undefined;
  private verbs: readonly Command["verb"][] = [];
  private seenTick: number | undefined;
  private said: Message | undefined;
  /** The tile that a blink would go to, while the player picks one. */
  private blinkTile: Point | undefined;
  /** Where the party stood when the player moved the view. The camera waits until it moves on. */
  private leftAt: string | undefined;
  private fittedZoom: number | undefined;

  constructor(private readonly host: SceneHost) {}

  get scrollsFreely(): boolean {
    return !this.frame?.plays;
  }

  get status(): PartyStatus | undefined {
    if (!this.shown) return undefined;
    const { mode, actor, teleports, members } = this.shown.sight;
    const { verbs, blinkTile } = this;
    return {
      mode,
      actor,
      teleports,
      members: members.map(({ at, ...member }) => member),
      verbs,
      aimsBlink: !!blinkTile,
    };
  }

  /** How the party's race ended outlasts whatever else was said. */
  get message(): Message | undefined {
    const ending = this.shown && describeEnding(this.shown.sight, this.color);
    return ending ? { ...ending, shownAt: 0 } : this.said;
  }

  advance(frame: Frame): boolean {
    const { course, ghost, team, now } = frame;
    const elapsedMs = now - (this.frame?.now ?? now);
    this.frame = frame;
    if (!course || !isPartyCourse(course)) return false;
    const isNew = course !== this.shown?.course || team !== this.shown.team || course.race.tick !== this.seenTick;
    const shown = isNew || !this.shown ? this.look({ course, team, sight: sightOf(course, team) }) : this.shown;
    const { sight } = shown;
    if (frame.plays && !frame.countingDown) this.controls.advance(shown, this.blinkTile ? [] : frame.held, now);
    if (this.said && !this.blinkTile && now - this.said.shownAt > MESSAGE_MS) this.said = undefined;
    const ghostSight = ghost && isPartyCourse(ghost) ? sightOf(ghost, 0) : undefined;
    this.ghost = ghostSight?.place.name === sight.place.name ? ghostSight : undefined;
    const isWalking = this.sprites.advance(sight, this.color, this.ghost, now);
    this.followParty(sight, elapsedMs);
    return this.effects.advance(now) || isWalking || (frame.plays && frame.countingDown);
  }

  draw(viewport: Viewport): void {
    const { shown, frame, place } = this;
    if (!shown || !frame || !place) return;
    const { sight } = shown;
    place.ground.draw(viewport);
    drawFixtures(viewport, shown);
    const hovered = frame.pointer && this.tileAt(frame.pointer);
    const goal = this.blinkTile ?? this.controls.destination?.tile ?? hovered;
    if (frame.plays && goal) {
      drawTileCursor(viewport, goal, this.blinkTile ? "#c58bff" : drawWay(viewport, shown, goal) ? GOLD : "#b5aacf");
    }
    const advised = frame.advice?.type === "command" && targetOf(frame.advice, sight);
    if (advised) drawTileCursor(viewport, advised, PAPER);
    this.sprites.draw(viewport);
    this.effects.draw(viewport);
    const caption = hovered && describeTile(sight, hovered);
    if (caption) drawCaption(viewport, hovered, caption);
    if (frame.plays && sight.status === "waiting" && sight.token) {
      const { x, y } = middleOf(sight.token);
      const fromBelow = this.host.camera.toScreen({ x, y }).y < 120;
      const tip = { x, y: y + (fromBelow ? TILE : -TILE) / 2 };
      viewport.sign(tip, 100, (ctx) => drawPointer(ctx, this.color, "You start here", frame.now, fromBelow));
    }
    const title = sight.place.kind === "combat" ? `Fighting ${sight.place.name}` : sight.place.name;
    drawLabel(viewport.ctx, title, viewport.screen.width / 2, 20 * viewport.pixelRatio, 17 * viewport.pixelRatio);
  }

  drawMinimap(viewport: Viewport): void {
    if (!this.shown || !this.place) return;
    const { sight } = this.shown;
    viewport.ctx.imageSmoothingEnabled = false;
    viewport.ctx.drawImage(this.place.thumbnail, 0, 0, viewport.screen.width, viewport.screen.height);
    const dot = (tile: Point, fill: string): void =>
      viewport.sign(middleOf(tile), 4, (ctx) => oval(ctx, 0, 0, 2, 2, fill, INK));
    for (const tile of [...sight.towns, ...sight.portals]) dot(tile, "#ffffff");
    for (const exit of sight.exits.filter(({ colors }) => colors.includes(this.color))) {
      viewport.sign(middleOf(exit), 8, (ctx) => drawBadge(ctx, this.color, 0, 0, 8));
    }
    const ghost = this.ghost && actingTile(this.ghost);
    if (ghost) viewport.sign(middleOf(ghost), 5, (ctx) => oval(ctx, 0, 0, 3, 3, COLOR_LOOKS[GHOST_COLOR].fill, INK));
    for (const rival of sight.rivals) dot(rival, COLOR_LOOKS[rival.color].fill);
    const own = actingTile(sight);
    if (own) dot(own, COLOR_LOOKS[this.color].fill);
  }

  goHome(): void {
    this.leftAt = undefined;
  }

  refit(): void {
    if (this.shown && this.host.camera.zoom === this.fittedZoom) this.fitView(this.shown.sight);
  }

  scrolled(): void {
    this.leftAt = this.shown && whereabouts(this.shown.sight);
  }

  press(): boolean {
    return false;
  }

  tap(at: Point): void {
    const { shown } = this;
    if (!shown || !this.frame?.plays) return;
    const refusal = this.blinkTile ? undefined : this.controls.walkTo(this.tileAt(at), shown);
    if (refusal) this.say(refusal, true);
    if (this.blinkTile) this.blinkTo(this.tileAt(at));
  }

  cancel(): boolean {
    const wasBusy = this.blinkTile !== undefined || this.controls.destination !== undefined;
    if (this.blinkTile) this.said = undefined;
    this.blinkTile = undefined;
    this.controls.drop();
    return wasBusy;
  }

  command(key: KeyCommand, withShift = false): void {
    const { shown, blinkTile, frame } = this;
    if (!shown || !frame?.plays) return;
    const direction = HEADINGS[key];
    if (blinkTile && direction) {
      this.blinkTile = { x: blinkTile.x + STEPS[direction].x, y: blinkTile.y + STEPS[direction].y };
    } else if (key === "blink" && blinkTile) {
      this.blinkTo(blinkTile);
    } else if (key === "blink") {
      this.aimBlink(shown.sight);
    } else {
      if (blinkTile) this.cancel();
      this.controls.press(key, withShift, shown, frame.now);
    }
  }

  /** For the panel's buttons. */
  order(command: Command): void {
    if (command.verb === "mode") this.host.act({ type: "command", ...command });
    else this.controls.queue(() => command);
  }

  choose(member: number): void {
    if (this.shown) this.controls.choose(member, this.shown.sight);
  }

  notice(event: AnyEvent): void {
    if (event.type === "scored") this.host.play(event.scorers.includes(this.color) ? "score" : "rivalScore");
    if (event.color !== this.color) return;
    if (event.type === "died") this.host.play("death");
    if (event.type === "scored" && event.scorers.includes(this.color) && this.sprites.focus)
      this.effects.sparks(this.sprites.focus, GOLD, 14, 36);
    if (event.type !== "outcome" || event.code === "too-soon") return;
    const isRefusal = !CARRIED_OUT.includes(event.code);
    if (event.command?.verb === "attack" && !isRefusal) this.host.play("hit");
    // A plain step is told well enough by the picture.
    if (isRefusal || !/ moves \w+\.$/.test(event.message)) this.say(event.message, isRefusal);
  }

  private get color(): Color {
    return this.shown?.course.race.setup.teams[this.shown.team].color ?? "garden";
  }

  private look(shown: ShownParty): ShownParty {
    const { course, team, sight } = shown;
    const { place } = sight;
    this.shown = shown;
    this.seenTick = course.race.tick;
    const verbs = this.frame?.plays ? possibleIn(shown).map(({ verb }) => verb) : [];
    this.verbs = [...new Set([...verbs, ...(canBlink(sight) ? (["blink"] as const) : [])])];
    // Combats with NPCs of one name may be fought on different ground.
    const key = [team, place.name, place.kind === "combat" ? Array.from(place.terrain) : ""].join();
    if (key !== this.place?.key) this.enterPlace(key, sight);
    return shown;
  }

  private enterPlace(key: string, sight: PartySight): void {
    const { camera } = this.host;
    const ground = new Ground(sight.place, sight.terrains);
    this.place = { key, ground, thumbnail: ground.thumbnail() };
    this.cancel();
    this.leftAt = undefined;
    this.sprites.clear();
    this.effects.clear();
    camera.area = areaOf(sight.place);
    this.fitView(sight);
  }

  private fitView(sight: PartySight): void {
    const { camera } = this.host;
    // A margin of a tile is left for a click that leads over the edge.
    const { width, height } = camera.screen;
    const fitting = Math.min(width / (sight.place.width + 2), height / (sight.place.height + 2)) / TILE;
    camera.zoomTo(Math.floor(clamp(fitting, ...ZOOM_RANGE) * 4) / 4);
    this.fittedZoom = camera.zoom;
    camera.centerOn(middleOf(actingTile(sight) ?? { x: 0, y: 0 }));
  }

  private followParty(sight: PartySight, elapsedMs: number): void {
    const { camera } = this.host;
    const { focus } = this.sprites;
    if (this.leftAt !== whereabouts(sight)) this.leftAt = undefined;
    if (!focus || this.leftAt !== undefined) return;
    const from = camera.center;
    camera.centerOn(focus);
    const to = camera.center;
    if (Math.hypot(to.x - from.x, to.y - from.y) < 0.5) return;
    const share = 1 - Math.exp(-elapsedMs / CAMERA_LAG_MS);
    camera.centerOn({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
  }

  private tileAt(at: Point): Point {
    const { x, y } = this.host.camera.toMap(at);
    return { x: Math.floor(x / TILE), y: Math.floor(y / TILE) };
  }

  private aimBlink(sight: PartySight): void {
    this.blinkTile = canBlink(sight) ? actingTile(sight) : undefined;
    if (this.blinkTile) this.say("Choose the tile to blink to. Your own calls it off.", false);
    else this.say("Only a member with a blink left can blink, and only in a dungeon room.", true);
  }

  /** A blink to where the member stands, or out of the room, calls it off. */
  private blinkTo({ x, y }: Point): void {
    const from = this.shown && actingTile(this.shown.sight);
    this.cancel();
    if (x >= 0 && y >= 0 && (x !== from?.x || y !== from.y)) this.order({ verb: "blink", x, y });
  }

  private say(text: string, isRefusal: boolean): void {
    this.said = { text, isRefusal, shownAt: performance.now() };
    if (isRefusal) this.host.play("refuse");
  }
}

/** The tile that a command is aimed at. */
function targetOf(command: Command, sight: PartySight): Point | undefined {
  const from = actingTile(sight);
  if (command.verb === "blink") return command;
  if (!from || !("direction" in command)) return from;
  return { x: from.x + STEPS[command.direction].x, y: from.y + STEPS[command.direction].y };
}

function canBlink({ place, members, actor }: PartySight): boolean {
  return place.kind === "dungeon" && actor !== null && members[actor].blinks > 0;
}

function whereabouts(sight: PartySight): string {
  const tile = actingTile(sight);
  return `${tile?.x},${tile?.y}`;
}
