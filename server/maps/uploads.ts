import type { MapDetails, MapRef } from "../../shared/protocol/http.js";
import { Refusal } from "../refusal.js";
import { fileError } from "./checking.js";
import type { Broken, Passed } from "./jobs.js";
import { refOf } from "./loaded-maps.js";
import type { MapParts } from "./parts.js";
import { quoted, unlessBroken } from "./refusals.js";

/** Takes in the maps and replays that clients send. `totalBytesMax` is for all uploads in the archive together. */
export class Uploads {
  constructor(private readonly parts: MapParts) {}

  async addMap(body: Uint8Array, totalBytesMax: number): Promise<MapDetails> {
    const { catalog, chores } = this.parts;
    await catalog.listed;
    const result = await chores.run("normal", "loadUpload", { body, tiles: catalog.tiles });
    if ("malformed" in result) throw new Refusal("upload/malformed", result.malformed);
    const passed = unlessBroken(result, "the map");
    await this.keep(passed, totalBytesMax);
    return { ...passed.entry, problems: passed.warnings };
  }

  /** Gives an `OpenedReplay` as JSON. */
  async openReplay(body: Uint8Array, totalBytesMax: number): Promise<string> {
    const { catalog, chores } = this.parts;
    await catalog.indexed;
    const replay = unlessBroken(await chores.run("normal", "readReplay", body), "the replay", "replay/broken");
    const map = (await this.pointedMap(replay)) ?? (await this.embeddedMap(replay, totalBytesMax));
    return `{"map":${JSON.stringify(map)},${replay.recordingJson.slice(1)}`;
  }

  private async pointedMap({ mapPath, kind }: { mapPath?: string; kind: string }): Promise<MapRef | undefined> {
    const { catalog, chores } = this.parts;
    const file = mapPath === undefined ? undefined : catalog.findPointed(mapPath);
    if (file?.kind !== kind) return undefined;
    const result = await catalog.load({ file, tiles: catalog.tiles }, chores, "normal");
    return "problems" in result ? undefined : refOf(result.entry);
  }

  private async embeddedMap(
    { kind, mapPath, embeddedMap: file }: { kind: string; mapPath?: string; embeddedMap?: Uint8Array },
    totalBytesMax: number,
  ): Promise<MapRef> {
    const { catalog, chores } = this.parts;
    const result = file
      ? await chores.run("normal", "loadEmbedded", { kind, file, tiles: catalog.tiles })
      : noLevel(mapPath);
    const passed = unlessBroken(result, "the replay", "replay/broken");
    const offered = catalog.findByHash(passed.entry.hash);
    if (!offered) await this.keep(passed, totalBytesMax);
    return refOf((offered ?? passed).entry);
  }

  private async keep({ entry, source }: Passed, totalBytesMax: number): Promise<void> {
    if (await this.parts.archive.keepUpload(refOf(entry), source, totalBytesMax)) return;
    throw new Refusal("upload/no-room", `this server keeps at most ${totalBytesMax} bytes of uploads, and is full`);
  }
}

function noLevel(mapPath: string | undefined): Broken {
  const message =
    mapPath === undefined
      ? "it neither names a level nor holds one"
      : `this server cannot play its level ${quoted(mapPath)}, and it holds no copy`;
  return { problems: [fileError("replay/no-level", message)] };
}
