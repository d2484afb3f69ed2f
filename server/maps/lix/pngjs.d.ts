declare module "pngjs/lib/filter-parse-sync.js" {
  /** Undoes the filters of inflated rows, and gives them without their first bytes. `bpp` is the number of channels. */
  export function process(
    rows: Buffer,
    image: { width: number; height: number; depth: number; bpp: number; interlace: boolean },
  ): Buffer;
}
