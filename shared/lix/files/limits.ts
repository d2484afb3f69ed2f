export interface Limit {
  /** The problem's code is `limit/` and this. */
  readonly name: string;
  readonly max: number;
  /** What is counted, to follow a number in a message. */
  readonly unit: string;
}

const MIB = 1024 * 1024;

/** Each is well above the largest value in Lix's own files. The pages for map authors and on replays list them. */
export const LIMITS = {
  lines: { name: "lines", max: 300_000, unit: "lines in a file" },
  lineLength: { name: "line-length", max: 10_000, unit: "characters in a line" },
  problems: { name: "problems", max: 10_000, unit: "errors and warnings in a file" },
  levelBytes: { name: "level-bytes", max: 4 * MIB, unit: "bytes in a level file" },
  settings: { name: "settings", max: 20_000, unit: "$ and # lines in a level" },
  placements: { name: "placements", max: 50_000, unit: "tiles placed" },
  coordinate: { name: "coordinate", max: 30_000, unit: "pixels between a tile and the origin" },
  pixelsDrawn: { name: "pixels-drawn", max: 64_000_000, unit: "pixels drawn" },
  groupDepth: { name: "group-depth", max: 32, unit: "groups nested in one another" },
  groupPixels: { name: "group-pixels", max: 16_000_000, unit: "pixels in all groups" },
  noOverwrite: { name: "no-overwrite", max: 1_000, unit: "no-overwrite (n) tiles" },
  overlapTests: { name: "overlap-tests", max: 5_000_000, unit: "overlap tests for no-overwrite (n) tiles" },
  gadgets: { name: "gadgets", max: 8_000, unit: "gadgets" },
  triggerPixels: { name: "trigger-pixels", max: 8_000_000, unit: "pixels in all trigger areas" },
  skillCount: { name: "skill-count", max: 1_000_000, unit: "uses of a skill" },
  overtimeSeconds: { name: "overtime", max: 3_600, unit: "seconds of overtime" },
  tileNames: { name: "tile-names", max: 1_000, unit: "different tiles" },
  tileBytes: { name: "tile-bytes", max: 4 * MIB, unit: "bytes in all of a level's tile files" },
  imageSide: { name: "image-side", max: 8_192, unit: "pixels along one side of an image" },
  imagePixels: { name: "image-pixels", max: 4_000_000, unit: "pixels in all of a level's images" },
  definitionBytes: { name: "definition-bytes", max: 16_384, unit: "bytes in a tile definition" },
  definitionValue: { name: "definition-value", max: 2_000, unit: "as a number in a tile definition" },
  replayBytes: { name: "replay-bytes", max: 16 * MIB, unit: "bytes in a replay file" },
  playerLines: { name: "player-lines", max: 10_000, unit: "+ lines in a replay" },
  ticks: { name: "ticks", max: 108_000, unit: "ticks" },
} as const satisfies Record<string, Limit>;

/** Ends the reading of a file at once. `Report.attempt` turns it into a problem. */
export class LimitPassed extends Error {
  constructor(
    readonly limit: Limit,
    readonly line?: number,
  ) {
    super(`the limit is ${limit.max.toLocaleString("en-US")} ${limit.unit}, and this goes past it`);
  }
}

export function enforce(limit: Limit, value: number, line?: number): void {
  if (value > limit.max) throw new LimitPassed(limit, line);
}

/** Running totals for one level. Work is charged before it is done. */
export class Budget {
  private readonly spent = new Map<Limit, number>();

  charge(limit: Limit, amount: number, line?: number): void {
    const total = (this.spent.get(limit) ?? 0) + amount;
    enforce(limit, total, line);
    this.spent.set(limit, total);
  }
}
