import { type Facing, type LixWorld, SKILLS, type Skill } from "../../../sdk/index.js";
import type { Point } from "../camera.js";
import type { Hold } from "../gestures.js";
import type { KeyCommand } from "../keys.js";
import type { Frame, SceneHost } from "../scene.js";
import { type Aim, aimAtLix, takeAim } from "./aim.js";
import { CrowdPick } from "./crowd-pick.js";

/** From left to right, as in Lix. */
export const PANEL_SLOTS = [
  ...(["walker", "jumper", "runner", "climber", "floater", "batter", "ploder"] as const),
  ...(["blocker", "cuber", "builder", "platformer", "basher", "miner", "digger"] as const),
];
export type Slot = (typeof PANEL_SLOTS)[number];

export const MODIFIERS = ["forceLeft", "forceRight", "invert", "ruler"] as const;
export type Modifier = (typeof MODIFIERS)[number];

/** A mouse shakes a little as its button goes down. */
const SHAKE_CSS_PIXELS_MAX = 4;
/** A finger is this much less exact than a mouse. */
const FINGER_REACH = 2;

/** The player's side of a Lix race: the skill in hand, the modifiers, and the lix that they point at. */
export class LixControls {
  slot: Slot | undefined;
  /** What the last frame showed under the mouse, or as a resting finger's pick. */
  aim: Aim | undefined;
  pick: CrowdPick | undefined;
  /** Those switched on in the panel. A key counts only while it is held. */
  private readonly latched = new Set<Modifier>();
  private frame: Frame | undefined;
  private world: LixWorld | undefined;
  /** The choices under which `aim` was taken. */
  private aimedWith = "";

  constructor(
    private readonly host: SceneHost,
    private readonly ploder: Skill,
  ) {}

  get modifiers(): Modifier[] {
    const held = this.frame?.held ?? [];
    return MODIFIERS.filter(
      (modifier) => this.latched.has(modifier) || (modifier !== "ruler" && held.includes(modifier)),
    );
  }

  skillIn(slot: Slot): Skill {
    return slot === "ploder" ? this.ploder : slot;
  }

  usesLeft(slot: Slot): number {
    return this.world?.skillsLeft(this.frame?.team ?? 0, SKILLS.indexOf(this.skillIn(slot))) ?? 0;
  }

  advance(frame: Frame, world: LixWorld | undefined): void {
    this.frame = frame;
    this.world = world;
    if (frame.plays) this.slot ??= PANEL_SLOTS.find((slot) => this.usesLeft(slot) !== 0);
    this.aim = this.pick ? this.aimAtPick(this.pick) : frame.pointer && this.aimAt(frame.pointer, 1);
    this.aimedWith = this.choices;
  }

  command(command: KeyCommand): void {
    if (command === "ruler") this.toggle(command);
    const slot = PANEL_SLOTS.find((each) => each === command);
    if (!slot) return;
    // An empty skill is taken in hand too: a click must never give the one that was chosen before.
    this.slot = slot;
    this.host.play(this.usesLeft(slot) === 0 ? "refuse" : "select");
  }

  toggle(modifier: Modifier): void {
    if (this.latched.delete(modifier)) return;
    if (modifier === "forceLeft") this.latched.delete("forceRight");
    if (modifier === "forceRight") this.latched.delete("forceLeft");
    this.latched.add(modifier);
  }

  /** True if there is a lix at that point of the screen. */
  assignAt(at: Point, byTouch: boolean): boolean {
    const seenAt = this.frame?.pointer;
    const hasStayed = seenAt && Math.hypot(at.x - seenAt.x, at.y - seenAt.y) <= SHAKE_CSS_PIXELS_MAX;
    const shown = hasStayed && !byTouch && this.aimedWith === this.choices ? this.aim : undefined;
    const aim = shown ?? this.aimAt(at, byTouch ? FINGER_REACH : 1);
    if (!aim || !this.frame?.plays) return false;
    this.assign(aim);
    return true;
  }

  /** Lets a finger that rests on a crowd go through its lix, and gives the skill to the one that it is lifted from. */
  pickFrom(at: Point): Hold | undefined {
    const { frame, world } = this;
    const first = this.aimAt(at, FINGER_REACH);
    if (!first || !world || !frame?.plays) return undefined;
    const pick = new CrowdPick(at, first.lix, world.lixOf(frame.team), this.host.camera);
    this.pick = pick;
    return {
      moved: (to) => pick.slide(to),
      ended: (lifted) => {
        const aim = this.aimAtPick(pick);
        this.pick = undefined;
        if (lifted && aim) this.assign(aim);
      },
    };
  }

  /** Takes the slot that holds this skill. */
  choose(skill: Skill): void {
    this.slot = PANEL_SLOTS.find((slot) => this.skillIn(slot) === skill) ?? this.slot;
  }

  private assign({ assignment }: Aim): void {
    if (assignment) this.host.act(assignment);
    else this.host.play("refuse");
  }

  private aimAtPick({ number }: CrowdPick): Aim | undefined {
    const { frame, world } = this;
    if (!frame || !world || number === undefined) return undefined;
    const lix = world.lix(frame.team, number);
    const skill = this.skillIn(this.slot ?? "walker");
    return lix && aimAtLix(world, frame.team, lix, { skill, facing: this.forcedFacing });
  }

  private get choices(): string {
    return [this.slot, ...this.modifiers].join();
  }

  private get forcedFacing(): Facing | undefined {
    const force = [...this.latched, ...(this.frame?.held ?? [])].findLast((command) => command.startsWith("force"));
    return force && (force === "forceLeft" ? "left" : "right");
  }

  private aimAt(at: Point, reach: number): Aim | undefined {
    const { frame, world } = this;
    if (!frame || !world) return undefined;
    const { camera, preferences } = this.host;
    const aim = takeAim(world, frame.team, {
      ...camera.toMap(at),
      skill: this.skillIn(this.slot ?? "walker"),
      zoom: camera.zoom / reach,
      facing: this.forcedFacing,
      invertPriority: this.modifiers.includes("invert"),
      preferQueuing: preferences.isOn("preferQueuing"),
      avoidBattingFuses: preferences.isOn("avoidBattingFuses"),
    });
    return aim && !frame.plays ? { ...aim, assignment: undefined } : aim;
  }
}
