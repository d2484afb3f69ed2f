import { type Skill, TICKS_PER_SECOND } from "../../sdk/index.js";
import type { Size } from "../stage/camera.js";
import { Effects } from "../stage/effects.js";
import { Land } from "../stage/lix/land.js";
import { showEffect } from "../stage/lix/reactions.js";
import { LixSprites } from "../stage/lix/sprites.js";
import { GOLD, INK, line, PAPER, placed, shape, stillPicture } from "../stage/paint.js";
import { type Context2D, Viewport } from "../stage/viewport.js";
import { DEMOS, type Demo, DemoRun } from "./demos.js";

const SKY = "#27305a";
const TICK_MS = 1000 / TICKS_PER_SECOND;
/** From the last lix that was saved to the next showing. */
const REST_TICKS = 40;
/** How long after the skill was given a still picture is taken. */
const STILL_TICKS: Partial<Record<Skill, number>> = {
  climber: 36,
  floater: 36,
  builder: 120,
  platformer: 90,
  basher: 90,
  miner: 90,
  digger: 70,
  blocker: 16,
  cuber: 16,
  runner: 20,
};

function drawGround(ctx: Context2D, { earth, steel = [] }: Demo): void {
  const layers = [
    { blocks: earth, fill: "#9a6b45", top: "#62b552" },
    { blocks: steel, fill: "#6f788e", top: "#b9c0d0" },
  ];
  for (const { blocks, fill, top } of layers) {
    for (const [x, y, width, height] of blocks) {
      ctx.fillStyle = fill;
      ctx.fillRect(x, y, width, height);
      ctx.fillStyle = top;
      ctx.fillRect(x, y, width, 2);
    }
  }
}

function drawFlag(ctx: Context2D): void {
  line(ctx, PAPER, 1.4, [0, 0], [0, -24]);
  placed(ctx, 0, -24, 0, 1, () => shape(ctx, "M0 0L13 4.5L0 9Z", GOLD, INK));
}

/** One skill's demo on a canvas, over and over. It begins as a still of the skill at work. */
export class DemoPicture {
  private run: DemoRun;
  private readonly land: Land;
  private readonly sprites = new LixSprites();
  private readonly effects = new Effects();
  private steppedAt = 0;
  private quietTicks = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly skill: Skill,
  ) {
    this.run = new DemoRun(skill);
    const { width, height } = this.size;
    this.land = new Land(stillPicture(width, height, (ctx) => drawGround(ctx, DEMOS[skill])));
    while (this.run.givenTick === undefined) this.run.step();
    for (let ticks = STILL_TICKS[skill] ?? 6; ticks > 0; ticks--) this.run.step();
  }

  /** Steps and draws, if a tick is due. */
  advance(now: number): void {
    if (now - this.steppedAt < TICK_MS) return;
    this.steppedAt = Math.max(this.steppedAt + TICK_MS, now - TICK_MS);
    const events = this.run.step();
    for (const event of events) showEffect(this.effects, event, "garden");
    const isHome = this.run.world.race.points(0) > 0 && !events.some(({ type }) => type === "scored");
    this.quietTicks = isHome ? this.quietTicks + 1 : 0;
    if (this.quietTicks > REST_TICKS) this.run = new DemoRun(this.skill);
    this.effects.advance(now);
    this.draw();
  }

  draw(): void {
    const { canvas, land } = this;
    const { world } = this.run;
    const { width, height } = this.size;
    const scale = Math.max(1, Math.ceil((canvas.clientWidth * devicePixelRatio) / width));
    Object.assign(canvas, { width: width * scale, height: height * scale });
    const ctx = canvas.getContext("2d") as Context2D;
    const viewport = new Viewport(ctx, world.map.level, scale, devicePixelRatio);
    const [x, y] = DEMOS[this.skill].exit;
    ctx.save();
    viewport.clipToMap(SKY);
    viewport.around({ x, y }, 30, drawFlag);
    ctx.imageSmoothingEnabled = false;
    land.follow(world);
    land.draw(viewport);
    this.sprites.draw(viewport, world.allLix());
    ctx.restore();
    this.effects.draw(viewport);
  }

  private get size(): Size {
    return this.run.world.map.level;
  }
}
