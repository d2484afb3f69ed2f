import { LRUCache } from "lru-cache";
import { Refusal } from "../refusal.js";
import { isHash } from "./hash.js";
import { InFlight } from "./in-flight.js";
import type { Broken, Content, ContentFile, ContentPart } from "./jobs.js";
import type { MapParts } from "./parts.js";
import { quoted, unlessBroken } from "./refusals.js";

const CACHED_BYTES_MAX = 32 * 2 ** 20;

export const ROUTES_NAME = "routes.json";

/** The files that clients fetch by a map's hash, made when they are first asked for. */
export class MapContent {
  private readonly making = new InFlight<Content>();
  private readonly cache = new LRUCache<string, Content>({
    maxSize: CACHED_BYTES_MAX,
    sizeCalculation: (files) => [...files.values()].reduce((sum, { bytes }) => sum + bytes.length, 1),
  });

  constructor(private readonly parts: MapParts) {}

  async file(hash: string, name: string): Promise<ContentFile> {
    if (!isHash(hash)) throw unknownHash(hash);
    const file = name === ROUTES_NAME ? await this.routes(hash) : (await this.files(hash, partWith(name))).get(name);
    if (!file) throw new Refusal("content/unknown", `the map ${hash} has no file ${quoted(name)}`);
    return file;
  }

  private async routes(hash: string): Promise<ContentFile | undefined> {
    const { loaded, catalog } = this.parts;
    const inMemory = loaded.find((map) => map.ref.hash === hash && map.routes !== undefined);
    const offered =
      catalog.findByHash(hash) ?? inMemory ?? (await catalog.indexed.then(() => catalog.findByHash(hash)));
    const routes = offered?.routes ?? inMemory?.routes;
    return routes === undefined ? undefined : { bytes: Buffer.from(routes), gzipped: false };
  }

  private async files(hash: string, part: ContentPart): Promise<Content> {
    const key = `${hash} ${part}`;
    return (
      this.cache.get(key) ??
      this.making.share(key, async () => {
        const files = unlessBroken(await this.make(hash, part), `the map ${hash}`);
        this.cache.set(key, files);
        return files;
      })
    );
  }

  private async make(hash: string, part: ContentPart): Promise<Content | Broken> {
    const { loaded, catalog, archive, play, chores } = this.parts;
    const inMemory = loaded.find(({ ref }) => ref.hash === hash);
    if (inMemory && part !== "preview") {
      // A room's players wait for this. Pictures take much memory, so only one thread ever draws them.
      const request = { source: inMemory.source, part };
      return part === "pack" ? play.run("normal", "content", request) : chores.run("high", "content", request);
    }

    const priority = part === "preview" ? "low" : "normal";
    if (!inMemory && !catalog.findByHash(hash)) await catalog.indexed;
    const offered = inMemory ? undefined : catalog.findByHash(hash);
    const shelved = offered && catalog.find(offered.entry.id);
    const fromShelf = shelved && (await chores.run(priority, "shelvedContent", { ...shelved, hash, part }));
    if (fromShelf) return fromShelf;

    const source = (inMemory ?? (await archive.find(hash)))?.source;
    if (!source) throw unknownHash(hash);
    return chores.run(priority, "content", { source, part });
  }
}

function partWith(name: string): ContentPart {
  if (name === "pack") return "pack";
  return name === "preview.png" ? "preview" : "render";
}

function unknownHash(hash: string): Refusal {
  return new Refusal("map/unknown", `no map has the hash ${quoted(hash)}`);
}
