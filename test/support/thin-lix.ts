// A decoder written from docs/thin-view.md alone. It imports nothing, so it shows that the page is enough.

const ACTIVITY_NAMES = Object.fromEntries(
  `1 faller, 2 tumbler, 3 stunner, 4 lander, 5 splatter, 6 burner, 7 drowner, 8 exiter, 9 walker, 10 runner, 11 climber,
   12 ascender, 13 floater, 16 blocker, 17 builder, 18 shrugger, 19 platformer, 20 shrugger2, 21 basher, 22 miner,
   23 digger, 24 jumper, 25 batter, 26 cuber`
    .split(",")
    .map((entry) => entry.trim().split(" ")),
);

/** The fields of a lix that a view carries. */
export function viewedFields({ color, number, x, y, facing, activity, frame, canRun, canClimb, canFloat, fuse }) {
  return { color, number, x, y, facing, activity, frame, canRun, canClimb, canFloat, fuse };
}

export class ThinLix {
  tick = 0;
  colors: string[] = [];
  /** For each pixel, row by row: 0 air, 1 earth, 2 steel. */
  terrain: Uint8Array;
  /** For each pixel: the index in `colors` of its builder, or -1. */
  builders: Int8Array;
  /** The last firing, by index. */
  traps = new Map<number, number>();
  catapults = new Map<number, number>();
  private lists: (ReturnType<typeof viewedFields> | "gone")[][] = [];

  /** `firstTerrain` is the map at the start, in the form of `terrain`. */
  constructor(
    private readonly width: number,
    private readonly firstTerrain: Uint8Array,
  ) {}

  /** Those that are not gone, by color and number. */
  get lix() {
    return this.lists.flat().filter((lix) => lix !== "gone");
  }

  apply(view) {
    if (view.colors) this.reset(view.colors);
    this.tick = view.tick;
    for (const [index, bytes] of view.lix.entries()) this.readRecords(index, bytes);
    for (const [x, y, width, height, fill] of groups(view.terrain, 5)) {
      for (let row = y; row < y + height; row++) {
        const start = row * this.width + x;
        this.terrain.fill(fill === 0 ? 0 : 1, start, start + width);
        this.builders.fill(fill - 1, start, start + width);
      }
    }
    for (const [index, tick] of groups(view.traps, 2)) this.traps.set(index, tick);
    for (const [index, tick] of groups(view.catapults, 2)) this.catapults.set(index, tick);
  }

  private reset(colors: string[]) {
    this.colors = colors;
    this.lists = colors.map(() => []);
    this.terrain = Uint8Array.from(this.firstTerrain);
    this.builders = new Int8Array(this.terrain.length).fill(-1);
    this.traps.clear();
    this.catapults.clear();
  }

  private readRecords(colorIndex: number, bytes: Uint8Array) {
    const list = this.lists[colorIndex];
    const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0, number = 0; at < bytes.length; number++) {
      const old = list[number];
      if (old === "gone") continue;
      if (bytes[at] < 128) {
        const n = data.getUint16(at);
        const [x, y] = [old.x + 2 * ((n >> 6) & 15) - 16, old.y + (n & 63) - 32];
        list[number] = { ...old, frame: n >> 10, x, y, fuse: old.fuse === 0 ? 0 : old.fuse + 1 };
        at += 2;
      } else if (bytes[at] === 128) {
        list[number] = "gone";
        at += 1;
      } else {
        const sum = bytes[at + 2];
        list[number] = {
          color: this.colors[colorIndex],
          number,
          activity: ACTIVITY_NAMES[bytes[at] - 128],
          frame: bytes[at + 1],
          facing: sum & 1 ? "left" : "right",
          canRun: (sum & 2) !== 0,
          canClimb: (sum & 4) !== 0,
          canFloat: (sum & 8) !== 0,
          fuse: bytes[at + 3],
          x: data.getInt16(at + 4),
          y: data.getInt16(at + 6),
        };
        at += 8;
      }
    }
  }
}

function* groups(list: number[] | undefined, size: number) {
  for (let at = 0; list && at < list.length; at += size) yield list.slice(at, at + size);
}
