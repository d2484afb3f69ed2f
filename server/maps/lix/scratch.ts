/** Enough for over nine in ten of Lix's maps. */
const KEPT_BYTES = 5 * 2 ** 20;

/**
 * Memory that serves again for each picture. With fresh megabytes for each, V8 would collect all of a thread's
 * garbage at every other map, which costs more than drawing it.
 */
export class Scratch {
  private kept: Uint8Array | undefined;

  /** All zeros. What was taken before must be out of use. */
  take(bytes: number): Uint8Array {
    if (bytes > KEPT_BYTES) return new Uint8Array(bytes);
    this.kept ??= new Uint8Array(KEPT_BYTES);
    return this.kept.subarray(0, bytes).fill(0);
  }
}
