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
  hasActed: 512,
} as const;

/**
 * Names the fields of a lix (LS1). All lix of a world lie in one typed array, so that a clone is one copy, and a
 * record is a cursor into it: setting `at` makes it another lix.
 */
export class LixRecord {
  at = 0;

  constructor(private readonly fields: Int16Array) {}

  has(flags: number): boolean {
    return (this.fields[this.at + FLAGS] & flags) === flags;
  }
  switchOn(flags: number): void {
    this.fields[this.at + FLAGS] |= flags;
  }
  switchOff(flags: number): void {
    this.fields[this.at + FLAGS] &= ~flags;
  }

  get team(): number {
    return this.fields[this.at + TEAM];
  }
  set team(value: number) {
    this.fields[this.at + TEAM] = value;
  }

  get x(): number {
    return this.fields[this.at + X];
  }
  set x(value: number) {
    this.fields[this.at + X] = value;
  }

  get y(): number {
    return this.fields[this.at + Y];
  }
  set y(value: number) {
    this.fields[this.at + Y] = value;
  }

  /** 1 faces right, -1 left. */
  get dir(): number {
    return this.fields[this.at + DIR];
  }
  set dir(value: number) {
    this.fields[this.at + DIR] = value;
  }

  get activity(): number {
    return this.fields[this.at + ACTIVITY];
  }
  set activity(value: number) {
    this.fields[this.at + ACTIVITY] = value;
  }

  get frame(): number {
    return this.fields[this.at + FRAME];
  }
  set frame(value: number) {
    this.fields[this.at + FRAME] = value;
  }

  /** The marks that the foot has met in this tick (LM4). */
  get encounters(): number {
    return this.fields[this.at + ENCOUNTERS];
  }
  set encounters(value: number) {
    this.fields[this.at + ENCOUNTERS] = value;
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

  /** It stops at the largest value, since a fall through a torus may never end. */
  get fallen(): number {
    return this.fields[this.at + THIRD_VARIABLE];
  }
  set fallen(value: number) {
    this.fields[this.at + THIRD_VARIABLE] = Math.min(value, FIELD_MAX);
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
