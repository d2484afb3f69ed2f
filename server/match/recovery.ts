import { matchMaker } from "@colyseus/core";
import type { Logger } from "pino";
import { MATCH_ROOM } from "../../shared/protocol/messages.js";
import type { MapLibrary } from "../maps/library.js";
import type { Store } from "../store/store.js";
import type { SavedMatch } from "./journal.js";
import type { RoomOrigin } from "./room.js";

const CLAIM_EVERY_MS = 1000;
const RETRY_MS = 10_000;

/** Rebuilds the matches that no process runs any more, now and from then on, until the returned function is called. */
export function recoverMatches(store: Store, library: MapLibrary, logger: Logger): () => void {
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;

  async function rebuild(saved: SavedMatch): Promise<void> {
    try {
      const origin: RoomOrigin = { saved, map: await library.loadSource(saved.header.map, saved.source) };
      await matchMaker.handleCreateRoom(MATCH_ROOM, origin);
    } catch (err) {
      logger.error({ err, matchId: saved.header.matchId }, "could not rebuild a match");
      // It stays in the journal, but held for a while, or it would fail anew every second.
      setTimeout(() => saved.log.release(), RETRY_MS).unref();
    }
  }

  async function claim(): Promise<void> {
    await Promise.all((await store.claimOrphans()).map(rebuild));
    if (!stopped) timer = setTimeout(claim, CLAIM_EVERY_MS);
  }

  void claim();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
