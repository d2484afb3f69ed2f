import { createHash } from "node:crypto";
import type { MapSource } from "./format.js";

/** 128 bits of SHA-256: too many to forge another map's hash, and few enough for an id. */
const HASH_DIGITS = 32;
const MARK_DIGITS = 8;
const HASH_PATTERN = new RegExp(`^[0-9a-f]{${HASH_DIGITS}}$`);

/** Hundreds of maps use the same tile. */
const tileDigests = new WeakMap<Uint8Array, string>();

/** Records and stored matches are keyed by this, so it must never change. */
export function hashSource(source: MapSource): string {
  return digest(JSON.stringify([source.kind, digest(source.file), tileList(source)])).slice(0, HASH_DIGITS);
}

/** The tiles' paths, by a short digest of each path and content. Replays carry those, so they must never change. */
export function markTiles(source: MapSource): Map<string, string> {
  return new Map(tileList(source).map((tile) => [digest(JSON.stringify(tile)).slice(0, MARK_DIGITS), tile[0]]));
}

export function isHash(text: string): boolean {
  return HASH_PATTERN.test(text);
}

export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

function tileList({ tiles }: MapSource): string[][] {
  return Object.keys(tiles)
    .sort()
    .map((path) => [path, tileDigest(tiles[path])]);
}

export function tileDigest(tile: Uint8Array): string {
  const known = tileDigests.get(tile) ?? digest(tile);
  tileDigests.set(tile, known);
  return known;
}
