import { courseKind } from "../../shared/courses.js";
import type { MapRef } from "../../shared/protocol/http.js";
import { Refusal } from "../refusal.js";
import { sizeOfSource } from "./assets.js";
import type { FoundMap } from "./finder.js";
import type { LoadedMap } from "./loaded-map.js";

/** Room for Lix's hundred largest maps from one address, and some more for all others. */
const MEMORY_LIMITS = { totalBytes: 112 * 2 ** 20, addressBytes: 80 * 2 ** 20 };
/** An unpacked map has an object for each chunk of terrain and each gadget, beside its bytes. */
const MEMORY_PER_PACKED_BYTE = 2;

export type MemoryLimits = typeof MEMORY_LIMITS;

/** The maps that rooms hold. All rooms on one version share it, and together they have a total size. */
export class LoadedMaps {
  private readonly alive = new Map<string, WeakRef<LoadedMap>>();
  private readonly collected = new FinalizationRegistry<string>((key) => {
    if (!this.alive.get(key)?.deref()) this.alive.delete(key);
  });
  private readonly charges = new WeakMap<LoadedMap, { readonly bytes: number; readonly address?: string }>();

  constructor(
    private readonly inUse: () => Iterable<LoadedMap>,
    private readonly limits: MemoryLimits = MEMORY_LIMITS,
  ) {}

  find(ref: Pick<MapRef, "id" | "hash">): LoadedMap | undefined {
    return this.alive.get(keyOf(ref))?.deref();
  }

  /** Refuses with `maps/busy` if a map that no room holds yet would pass the total or the address's share. */
  admit(found: FoundMap, address: string | undefined): void {
    const size = sizeOf(found);
    const used = { totalBytes: size, addressBytes: size };
    for (const map of new Set(this.inUse())) {
      if (map.ref.hash === found.entry.hash) return;
      const { bytes = 0, address: loadedBy } = this.charges.get(map) ?? {};
      used.totalBytes += bytes;
      if (address !== undefined && loadedBy === address) used.addressBytes += bytes;
    }
    if (used.totalBytes <= this.limits.totalBytes && used.addressBytes <= this.limits.addressBytes) return;
    throw new Refusal("maps/busy", "the open rooms hold too many different maps; pick one in play, or try again later");
  }

  /** Gives the map that is in memory already, if this is the same version. */
  add(ref: MapRef, found: FoundMap, address?: string): LoadedMap {
    const { routes, build } = found;
    const known = this.find(ref);
    if (known && known.routes === routes) return known;
    const map = { ref, source: build.source, routes, course: courseKind(ref.kind).unpack(build.packed) };
    this.alive.set(keyOf(ref), new WeakRef(map));
    this.collected.register(map, keyOf(ref));
    this.charges.set(map, { bytes: sizeOf(found), address });
    return map;
  }
}

function keyOf({ id, hash }: Pick<MapRef, "id" | "hash">): string {
  return `${hash} ${id}`;
}

function sizeOf({ build }: FoundMap): number {
  return sizeOfSource(build.source) + build.packed.length * MEMORY_PER_PACKED_BYTE;
}
