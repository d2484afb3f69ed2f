// Databases with a long history.
import { randomUUID } from "node:crypto";
import { cpSync } from "node:fs";
import { sql } from "kysely";
import { pino } from "pino";
import { MapLibrary } from "../server/maps/library.js";
import { driverOf } from "../server/store/sql/open.js";
import { Store } from "../server/store/store.js";
import type { GuestIdentity } from "../shared/protocol/http.js";
import { NO_HANDICAP, NUKE, PLAYER_COLORS } from "../shared/race/index.js";

const SEAT = { name: "Racer", handicap: NO_HANDICAP, spectator: false, waitsForSeat: false, ready: true, wins: 0 };

/**
 * Stores matches through the journal. Half are rated races and half are time trials, each another player's record.
 * Gives the identity of a regular, who has one record and plays in every tenth match.
 */
export async function storeMatches(dataDir: string, count: number): Promise<GuestIdentity> {
  const logger = pino({ level: "silent" });
  const store = await Store.open({ dataDir, logger });
  const library = MapLibrary.open({ archive: store.maps, logger });
  try {
    const { ref: map, source } = await library.load("lixrace/first-steps");
    const regular = await store.players.newGuest();
    const storeOne = (_: unknown, index: number): Promise<void> => {
      const [id, solo] = [randomUUID(), index % 2 === 0];
      const first = index === 0 || index % 10 === 1 ? regular.id : `player-${index}`;
      const ids = solo ? [first] : [first, `player-${index - 1}`];
      const members = ids.map((playerId, n) => ({ ...SEAT, id: playerId, playerId, color: PLAYER_COLORS[n] }));
      const log = store.journal.begin(
        {
          ...{ version: 2, rulesVersion: 1, matchId: id, roomId: id, map, permutation: [...ids.keys()], seed: 0 },
          options: { solo, private: false, loadTest: false, grace: 3 },
          group: { code: id, round: 1, members, chat: [], bars: [] },
        },
        source,
      );
      const standings = members.map(({ color }, n) => {
        const points = (index + 3 * n) % 7;
        return { color, points, score: points, rank: solo || points > (index + 3 * (1 - n)) % 7 ? 1 : 2 };
      });
      log.append({ tick: 2000, player: 0, action: NUKE });
      const solvedTick = solo ? 500 + index : undefined;
      log.finish({ finalTick: 2100, solvedTick, standings, ending: "played", forfeits: [], rated: !solo });
      return new Promise((resolve) => {
        log.onProgress = () => log.finished && resolve();
      });
    };
    await Promise.all(Array.from({ length: count }, storeOne));
    return regular;
  } finally {
    await library.close();
    await store.close();
  }
}

/**
 * Copies a data folder, with its matches so many times over, which takes seconds where storing them takes minutes.
 * Each copy has players of its own, but for the regular.
 */
export async function multiplied(from: string, to: string, times: number, regular: string): Promise<string> {
  cpSync(from, to, { recursive: true });
  await (await driverOf({ dataDir: to })).writeAlone(async ({ db }) => {
    const { count } = await db
      .selectFrom("matches")
      .select(sql<number>`count(*)`.as("count"))
      .executeTakeFirstOrThrow();
    for (let copy = 1; copy < times; copy++) {
      const [shift, mark] = [copy * count, `#${copy}`];
      for (const statement of [
        sql`insert into players (id, name, matches, wins, rated_matches, mu, sigma, listed_rating)
          select id || ${mark}, name, matches, wins, rated_matches, mu, sigma, listed_rating
          from players where id in (select player_id from match_players where match_number <= ${count})`,
        sql`insert into matches
          select number + ${shift}, id || ${mark}, epoch, map_hash, visibility, finished_at, summary, group_code || ${mark}
          from matches where number <= ${count}`,
        sql`insert into recordings select match_number + ${shift}, recording from recordings where match_number <= ${count}`,
        sql`insert into match_players
          select match_number + ${shift}, seat, iif(player_id = ${regular}, player_id, player_id || ${mark}),
            name, rating_before, rating_after, provisional
          from match_players where match_number <= ${count}`,
        sql`insert into records
          select map_hash, player || ${mark}, ticks, match_number + ${shift} from records where match_number <= ${count}`,
        sql`insert into solved
          select player_id || ${mark}, map_hash, practice, ticks, match_number + ${shift}
          from solved where match_number <= ${count}`,
      ]) {
        await statement.execute(db);
      }
    }
  });
  return to;
}
