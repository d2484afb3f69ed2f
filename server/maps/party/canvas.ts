import { PNG } from "pngjs";

export interface Pixel {
  readonly x: number;
  readonly y: number;
}

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -:?he";
/** In the order of the alphabet above. Each octal digit is one row of three dots, from the top. */
const FONT =
  `25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 57755 65555 25552 65644 25573 65655
  34216 72222 55557 55552 55775 55255 55222 71247 75557 26227 61247 61216 55711 74616 34757 71222 75757 75716 00000
  00700 02020 61202 44655 02743`.split(/\s+/);

export const LETTER_WIDTH_DOTS = 4;
export const LETTER_HEIGHT_DOTS = 5;

/** An opaque picture. Colors are `#rrggbb`, and whatever falls outside it is left out. */
export class Canvas {
  private readonly png: PNG;

  constructor(width: number, height: number, background: string) {
    this.png = new PNG({ width, height });
    this.fill({ x: 0, y: 0 }, width, height, background);
  }

  fill({ x, y }: Pixel, width: number, height: number, color: string): void {
    const { png } = this;
    const rgba = Number.parseInt(`${color.slice(1)}ff`, 16);
    for (let row = Math.max(0, y); row < Math.min(y + height, png.height); row++) {
      for (let column = Math.max(0, x); column < Math.min(x + width, png.width); column++) {
        png.data.writeUInt32BE(rgba, 4 * (row * png.width + column));
      }
    }
  }

  square({ x, y }: Pixel, side: number, color: string): void {
    this.fill({ x: x - (side >> 1), y: y - (side >> 1) }, side, side, color);
  }

  line(from: Pixel, to: Pixel, thickness: number, color: string, isDashed: boolean): void {
    const length = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
    for (let along = 0; along <= length; along++) {
      if (isDashed && along % 10 > 4) continue;
      const [x, y] = (["x", "y"] as const).map((axis) =>
        Math.round(from[axis] + ((to[axis] - from[axis]) * along) / length),
      );
      this.square({ x, y }, thickness, color);
    }
  }

  /** Capitals, digits, and the `h` and `e` of hatches and exits. Anything else becomes a question mark. */
  write({ x, y }: Pixel, text: string, dot: number, color: string): void {
    for (const [index, letter] of [...text].entries()) {
      const rows = FONT[ALPHABET.indexOf(ALPHABET.includes(letter) ? letter : "?")];
      for (const [row, digit] of [...rows].entries()) {
        for (const column of [0, 1, 2].filter((column) => Number(digit) & (4 >> column))) {
          this.fill({ x: x + (index * LETTER_WIDTH_DOTS + column) * dot, y: y + row * dot }, dot, dot, color);
        }
      }
    }
  }

  encode(): Uint8Array {
    return new Uint8Array(PNG.sync.write(this.png, { filterType: 0, deflateLevel: 6, deflateStrategy: 0 }));
  }
}
