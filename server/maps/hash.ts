import { createHash } from "node:crypto";
import type { MapSource } from "./format.js";

/** 128 bits of SHA-256: too many to forge another map's hash, and few enough for an id. */
const HASH_DIGITS = 32;
const HASH_PATTERN = new RegExp(`^[0-9a-f]{${HASH_DIGITS}}$`);

/** Hundreds of maps use the same tile. */
const tileDigests = new WeakMap<Uint8Array, string>();

/** Records and stored matches are keyed by this, so it must never change. */
export function hashSource({ kind, file, tiles }: MapSource): string {
  const tileList = Object.keys(tiles)
    .sort()
    .map((path) => [path, tileDigest(tiles[path])]);
  return digest(JSON.stringify([kind, digest(file), tileList])).slice(0, HASH_DIGITS);
}

export function isHash(text: string): boolean {
  return HASH_PATTERN.test(text);
}

export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

function tileDigest(tile: Uint8Array): string {
  const known = tileDigests.get(tile) ?? digest(tile);
  tileDigests.set(tile, known);
  return known;
}
