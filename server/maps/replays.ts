import type { MapRef } from "../../shared/protocol/http.js";
import type { Lineup } from "../../shared/race/index.js";
import { Refusal } from "../refusal.js";
import type { MapAssets } from "./assets.js";
import type { Catalog } from "./catalog.js";
import { type Broken, fileError, tileWarnings } from "./checking.js";
import { refOf } from "./entries.js";
import { asUpload, type FoundMap, type MapFinder } from "./finder.js";
import { UPLOAD_PREFIX } from "./folders.js";
import type { SentReplay, WrittenReplay } from "./jobs.js";
import type { LoadedMap, Uploader } from "./loaded-map.js";
import { isLixId } from "./map-files.js";
import type { SolvedRun } from "./practice.js";
import { quoted, unknownHash, unlessBroken, unlessMalformed } from "./refusals.js";
import type { UploadBody } from "./upload-body.js";
import { BULK_QUEUE, type MapWorkers } from "./workers.js";

/** Opens, writes and plays replays. Their inputs stay bytes on this thread, however many they are. */
export class Replays {
  constructor(
    private readonly workers: MapWorkers,
    private readonly assets: MapAssets,
    private readonly catalog: Catalog,
    private readonly finder: MapFinder,
    private readonly keepUpload: (found: FoundMap, sender: Uploader) => Promise<boolean>,
  ) {}

  /**
   * Gives an `OpenedReplay` as JSON. A level that is new to the server goes to the archive if `sender` gives one and
   * there is room, and else only to the cache.
   */
  async open(body: UploadBody, sender: () => Promise<Uploader | undefined>): Promise<Uint8Array> {
    await this.catalog.indexed;
    return this.workers.inTurn(BULK_QUEUE, async () => {
      const replay = playable(unlessMalformed(await this.workers.run("readReplay", body)));
      const { entry, build } = (await this.playedMap(replay)) ?? (await this.mapAtHand(replay, sender));
      const problems = replay.playedOn ? tileWarnings(replay.playedOn.tileMarks, build.tileMarks) : [];
      const head = JSON.stringify({ map: refOf(entry), problems });
      return Buffer.concat([Buffer.from(`${head.slice(0, -1)},`), replay.recordingJson.subarray(1)]);
    });
  }

  /** The replay of a stored match, from its `MatchDetails` as JSON. */
  write({ id, kind, hash }: MapRef, matchJson: Uint8Array): Promise<WrittenReplay> {
    return this.workers.inTurn(BULK_QUEUE, async () => {
      const source = await this.finder.sourceOf(hash);
      if (!source) throw unknownHash(hash);
      const mapPath = kind === "lix" && isLixId(id) ? (this.catalog.fileOf(id)?.path ?? `${id}.txt`) : undefined;
      return this.workers.run("writeReplay", { source, matchJson, mapPath });
    });
  }

  /** Plays a `PracticeRun`, given as JSON, by the rules of a time trial. Refuses unless it solves the map. */
  playPractice({ ref, course }: LoadedMap, lineup: Lineup, body: Uint8Array): Promise<SolvedRun> {
    return this.workers.inTurn(BULK_QUEUE, async () => {
      const result = await this.workers.run("playPractice", { kind: ref.kind, packed: course.pack(), lineup, body });
      if ("code" in result) throw new Refusal(result.code, result.message);
      return result;
    });
  }

  /** The very version that the replay was written for, with the tiles that it had then, if the server knows it. */
  private async playedMap({ playedOn, inside }: SentReplay): Promise<FoundMap | undefined> {
    const source = playedOn && (await this.finder.sourceOf(playedOn.hash));
    if (!playedOn || !inside || source?.kind !== inside.kind) return undefined;
    if (!(await this.workers.run("isCopy", { file: inside.file, source }))) return undefined;
    const { hash } = playedOn;
    return this.finder.bySource({ id: this.catalog.withHash(hash)?.entry.id ?? UPLOAD_PREFIX + hash, hash }, source);
  }

  /** As in Lix's viewer: the level inside if it can be played, and else the one that the replay points to (RP22). */
  private async mapAtHand(replay: SentReplay, sender: () => Promise<Uploader | undefined>): Promise<FoundMap> {
    const { inside: map, mapPath, kind } = replay;
    const result = map ? await this.workers.run("buildInside", { map, tiles: this.catalog.tiles }) : noLevel(mapPath);
    const file = "problems" in result && mapPath !== undefined ? this.catalog.pointedTo(mapPath) : undefined;
    const pointed = file?.kind === kind ? await this.finder.byId(file.id).catch(() => undefined) : undefined;
    if (pointed) return pointed;
    const build = playable(result);
    const listed = await this.finder.listedAlike(build);
    if (listed) return listed;
    const found = asUpload(build);
    const keeper = await sender();
    if (keeper) await this.keepUpload(found, keeper);
    this.assets.add(build);
    return found;
  }
}

function playable<T extends object>(result: T | Broken): T {
  return unlessBroken(result, "the replay", "replay/broken");
}

function noLevel(mapPath: string | undefined): Broken {
  const message =
    mapPath === undefined
      ? "it neither names a level nor holds one"
      : `this server cannot play its level ${quoted(mapPath)}, and it holds no copy`;
  return { problems: [fileError("replay/no-level", message)] };
}
