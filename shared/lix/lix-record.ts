const X = 0;
const Y = 1;
const DIR = 2;
const ACTIVITY = 3;
const FRAME = 4;
const FLAGS = 5;
const ENCOUNTERS = 6;
const FUSE = 7;
const FLING_X = 8;
const FLING_Y = 9;
const TEAM = 10;
// An activity has up to three variables. They share these slots under their own names.
const FIRST_VARIABLE = 11;
const SECOND_VARIABLE = 12;
const THIRD_VARIABLE = 13;

/** The 16-bit numbers that make up one lix. */
export const RECORD_LENGTH = 14;
/** For the few loops over all lix, which have no time for a cursor. */
export const Field = { X, Y, DIR, ACTIVITY, FRAME, FLAGS, ENCOUNTERS, FUSE } as const;
const FIELD_MAX = 0x7fff;

export const Flag = {
  canRun: 1,
  canClimb: 2,
  canFloat: 4,
  /** The fuse is an exploder's, not an imploder's. */
  explodes: 8,
  flung: 16,
  flungByOwn: 32,
  fieldLeft: 64,
  fieldRight: 128,
  turnedByBlocker: 256,
} as const;

export const HAS_ACTED = 512;
const BOTH_FIELDS = Flag.fieldLeft | Flag.fieldRight;
export const FLAGS_OF_ONE_TICK = BOTH_FIELDS | Flag.turnedByBlocker | HAS_ACTED;

/**
 * The fields of a lix (LS1). All lix of a world lie in one typed array, so that a clone is one copy, and a record is
 * a cursor into it. `load` copies out the fields that every tick works on, and they count once `store` has put them
 * back. The others are read and written in place.
 */
export class LixRecord {
  at = 0;
  x = 0;
  y = 0;
  /** 1 faces right, -1 left. */
  dir = 1;
  activity = 0;
  frame = 0;
  /** The marks that the foot has met in this tick (LM4). */
  encounters = 0;
  private flags = 0;
  declare private readonly fields: Int16Array;

  constructor(fields: Int16Array) {
    this.fields = fields;
  }

  load(at: number): this {
    const { fields } = this;
    this.at = at;
    this.x = fields[at + X];
    this.y = fields[at + Y];
    this.dir = fields[at + DIR];
    this.activity = fields[at + ACTIVITY];
    this.frame = fields[at + FRAME];
    this.flags = fields[at + FLAGS];
    this.encounters = fields[at + ENCOUNTERS];
    return this;
  }

  store(): void {
    const { fields, at } = this;
    fields[at + X] = this.x;
    fields[at + Y] = this.y;
    fields[at + DIR] = this.dir;
    fields[at + ACTIVITY] = this.activity;
    fields[at + FRAME] = this.frame;
    fields[at + FLAGS] = this.flags;
    fields[at + ENCOUNTERS] = this.encounters;
  }

  has(flags: number): boolean {
    return (this.flags & flags) === flags;
  }
  switchOn(flags: number): void {
    this.flags |= flags;
  }
  switchOff(flags: number): void {
    this.flags &= ~flags;
  }

  /** Between two blockers, it cannot move sideways (LM1). */
  get pinned(): boolean {
    return (this.flags & BOTH_FIELDS) === BOTH_FIELDS;
  }

  /** Uses up its one action of this tick. Returns false if it has had it (TK3). */
  takeTurn(): boolean {
    const { flags } = this;
    this.flags = flags | HAS_ACTED;
    return (flags & HAS_ACTED) === 0;
  }

  get team(): number {
    return this.fields[this.at + TEAM];
  }
  set team(value: number) {
    this.fields[this.at + TEAM] = value;
  }

  get fuse(): number {
    return this.fields[this.at + FUSE];
  }
  set fuse(value: number) {
    this.fields[this.at + FUSE] = value;
  }

  get flingX(): number {
    return this.fields[this.at + FLING_X];
  }
  set flingX(value: number) {
    this.fields[this.at + FLING_X] = value;
  }

  get flingY(): number {
    return this.fields[this.at + FLING_Y];
  }
  set flingY(value: number) {
    this.fields[this.at + FLING_Y] = value;
  }

  get speedX(): number {
    return this.fields[this.at + FIRST_VARIABLE];
  }
  set speedX(value: number) {
    this.fields[this.at + FIRST_VARIABLE] = value;
  }

  /** Also a faller's speed. */
  get speedY(): number {
    return this.fields[this.at + SECOND_VARIABLE];
  }
  set speedY(value: number) {
    this.fields[this.at + SECOND_VARIABLE] = value;
  }

  get fallen(): number {
    return this.fields[this.at + THIRD_VARIABLE];
  }
  set fallen(value: number) {
    this.fields[this.at + THIRD_VARIABLE] = value;
  }

  get dazed(): number {
    return this.fields[this.at + FIRST_VARIABLE];
  }
  set dazed(value: number) {
    this.fields[this.at + FIRST_VARIABLE] = value;
  }

  get bricks(): number {
    return this.fields[this.at + FIRST_VARIABLE];
  }
  set bricks(value: number) {
    this.fields[this.at + FIRST_VARIABLE] = value;
  }

  get queued(): number {
    return this.fields[this.at + SECOND_VARIABLE];
  }
  set queued(value: number) {
    this.fields[this.at + SECOND_VARIABLE] = Math.min(value, FIELD_MAX);
  }

  get sunk(): number {
    return this.fields[this.at + FIRST_VARIABLE];
  }
  set sunk(value: number) {
    this.fields[this.at + FIRST_VARIABLE] = value;
  }

  /** A miner's four flags, as bits. */
  get path(): number {
    return this.fields[this.at + SECOND_VARIABLE];
  }
  set path(value: number) {
    this.fields[this.at + SECOND_VARIABLE] = value;
  }

  /** The one flag of a builder, basher, digger or floater. Each job says what it stands for. */
  get jobFlag(): boolean {
    return this.fields[this.at + THIRD_VARIABLE] !== 0;
  }
  set jobFlag(value: boolean) {
    this.fields[this.at + THIRD_VARIABLE] = value ? 1 : 0;
  }

  protected clearVariables(): void {
    this.fields[this.at + FIRST_VARIABLE] = 0;
    this.fields[this.at + SECOND_VARIABLE] = 0;
    this.fields[this.at + THIRD_VARIABLE] = 0;
  }
}
