import { LRUCache } from "lru-cache";
import { courseKind } from "../../shared/courses.js";
import type { MapRef } from "../../shared/protocol/http.js";
import type { Passed } from "./jobs.js";
import type { LoadedMap } from "./loaded-map.js";

const RECENT_BYTES_MAX = 16 * 2 ** 20;

/** The maps in memory: every one that a room still holds, and a few recent ones besides. */
export class LoadedMaps {
  private readonly alive = new Set<WeakRef<LoadedMap>>();
  private readonly sizes = new WeakMap<LoadedMap, number>();
  /** Only keeps them from being collected. */
  private readonly recent = new LRUCache<LoadedMap, true>({ maxSize: RECENT_BYTES_MAX });

  find(matches: (map: LoadedMap) => boolean): LoadedMap | undefined {
    for (const reference of this.alive) {
      const map = reference.deref();
      if (!map) this.alive.delete(reference);
      else if (matches(map)) return this.touch(map);
    }
    return undefined;
  }

  findVersion({ id, hash }: Pick<MapRef, "id" | "hash">, routes: string | undefined): LoadedMap | undefined {
    return this.find((map) => map.ref.hash === hash && map.ref.id === id && map.routes === routes);
  }

  /** Gives the map that is in memory already, if this is the same version. */
  add({ entry, source, routes, packed }: Passed, ref: MapRef = refOf(entry)): LoadedMap {
    const known = this.findVersion(ref, routes);
    if (known) return known;
    const map = { ref, source, routes, course: courseKind(source.kind).unpack(packed) };
    const parts = [packed, source.file, ...Object.values(source.tiles)];
    this.sizes.set(
      map,
      parts.reduce((sum, bytes) => sum + bytes.length, 0),
    );
    this.alive.add(new WeakRef(map));
    return this.touch(map);
  }

  private touch(map: LoadedMap): LoadedMap {
    this.recent.set(map, true, { size: this.sizes.get(map) });
    return map;
  }
}

export function refOf({ id, title, author, kind, hash }: MapRef): MapRef {
  return { id, title, author, kind, hash };
}
