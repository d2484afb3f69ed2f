import type { Selectable } from "kysely";
import type { MatchSummary } from "../../../shared/protocol/http.js";
import type { RatingChange } from "../../../shared/protocol/messages.js";
import { isHandicapped } from "../../../shared/race/index.js";
import {
  FIRST_STRENGTH,
  type Finisher,
  hasWon,
  isProvisional,
  ratingOf,
  strengthsAfter,
} from "../../players/ratings.js";
import type { NewResult } from "../result.js";
import { FIRST_EPOCH } from "../writes.js";
import { inTransaction, type Scope, type Tables } from "./database.js";
import { digestOfMapId } from "./maps.js";
import { readMatch, renamed, type StoredSummary, withInputs } from "./summaries.js";

type PlayerRow = Selectable<Tables["players"]>;

/** A seat with an identity that still stands. */
interface SeatedPlayer extends Finisher {
  readonly seat: number;
  readonly id: string;
  readonly name: string;
  readonly row: PlayerRow;
}

/** The epoch of the owner that stored a match's result, if one has. */
export async function finishingEpoch({ db }: Scope, matchId: string): Promise<number | undefined> {
  return (await db.selectFrom("matches").select("epoch").where("id", "=", matchId).executeTakeFirst())?.epoch;
}

/** Reads the players of these results, and keeps others from changing them until the transaction ends. */
export async function lockPlayers({ db, dialect }: Scope, results: readonly NewResult[]): Promise<PlayerRow[]> {
  const names = new Map<string, string>();
  for (const { seats, lineup } of results) {
    for (const [seat, { playerId }] of seats.entries()) if (playerId) names.set(playerId, lineup.players[seat].name);
  }
  if (names.size === 0) return [];
  const ids = [...names.keys()].sort();
  const locking = db
    .selectFrom("players")
    .selectAll()
    .where("id", "in", ids)
    .orderBy("id")
    .modifyEnd(dialect.forUpdate);
  const rows = await locking.execute();
  if (rows.length === ids.length) return rows;
  // A player of version 0.1.0 whose match went on over the upgrade has no row yet, and only a row can be locked.
  await db
    .insertInto("players")
    .values(ids.map((id) => ({ id, name: names.get(id)?.replaceAll("\0", "") ?? "" })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return locking.execute();
}

/** Stores a match with all that follows from it, which is why a rating changes exactly once. Gives the ratings. */
export async function storeResult(
  transaction: Scope,
  result: NewResult,
  epoch: number,
  inputsJson: string,
): Promise<RatingChange[] | undefined> {
  const { db, dialect } = transaction;
  const { matchId, map, visibility, code, seats, solo, practice, solvedTick } = result;
  const { finalTick, standings, ending, rulesVersion } = result;
  const lineup = renamed(result.lineup, (seat) => (seats[seat].playerId ? "" : result.lineup.players[seat].name));
  const players = lineup.players.map(({ name, color }, seat) => {
    const { bot, forfeited } = seats[seat];
    return { name, color, bot, ...(forfeited && { forfeited }) };
  });
  const summary: StoredSummary = {
    map,
    solo,
    practice,
    finalTick,
    solvedTick,
    players,
    standings,
    ending,
    rulesVersion,
  };
  const { number } = await db
    .insertInto("matches")
    .values({
      id: matchId,
      epoch,
      map_hash: map.hash,
      visibility,
      finished_at: dialect.now,
      group_code: code ?? null,
      summary: JSON.stringify(summary),
    })
    .returning("number")
    .executeTakeFirstOrThrow();
  await db
    .insertInto("recordings")
    .values({ match_number: number, recording: withInputs({ lineup }, inputsJson) })
    .execute();
  if (result.deliver) await db.insertInto("deliveries").values({ match_number: number, due_at: 0 }).execute();

  const entrants = entrantsOf(result, await lockPlayers(transaction, [result]));
  if (solo && solvedTick !== undefined) {
    await offerTime(transaction, result, entrants[0]?.id, { ticks: solvedTick, match_number: number });
  }
  if (entrants.length === 0) return undefined;
  const ratings = practice ? [] : await updatePlayers(transaction, result, entrants);
  const seatRows = entrants.map((entrant) => {
    const { seat, id, name } = entrant;
    const change = isFirstSeat(entrant, entrants) ? ratings.find(({ playerId }) => playerId === id) : undefined;
    return {
      match_number: number,
      seat,
      player_id: id,
      name: JSON.stringify(name),
      rating_before: change?.before ?? null,
      rating_after: change?.after ?? null,
      provisional: change?.provisional ? (1 as const) : null,
    };
  });
  await db.insertInto("match_players").values(seatRows).execute();
  return ratings.length > 0 ? ratings : undefined;
}

export function storePractice(scope: Scope, result: NewResult, inputsJson: string): Promise<MatchSummary> {
  return inTransaction(scope, async (transaction) => {
    await storeResult(transaction, result, FIRST_EPOCH, inputsJson);
    const stored = await readMatch(transaction, result.matchId);
    if (!stored) throw new TypeError("a practice run cannot be read back");
    return stored.summary;
  });
}

/** A player may have been renamed by an operator, or deleted, while the match ran. */
function entrantsOf({ seats, lineup }: NewResult, rows: readonly PlayerRow[]): SeatedPlayer[] {
  return seats.flatMap(({ playerId: id, forfeited }, seat) => {
    const row = rows.find((row) => row.id === id);
    const { name, color } = lineup.players[seat];
    return id && row && !row.deleted ? { seat, id, name: row.name_fixed ? row.name : name, color, forfeited, row } : [];
  });
}

/** One identity may hold several seats, and counts once. */
function isFirstSeat(entrant: SeatedPlayer, all: readonly SeatedPlayer[]): boolean {
  return all.find(({ id }) => id === entrant.id) === entrant;
}

async function updatePlayers(
  { db }: Scope,
  result: NewResult,
  entrants: readonly SeatedPlayer[],
): Promise<RatingChange[]> {
  const { seats, lineup, standings, visibility } = result;
  const people = entrants.filter((entrant) => isFirstSeat(entrant, entrants));
  // Whoever plays several colors would win against themselves.
  const contenders = people
    .filter(({ id, color }) => entrants.every((other) => other.id !== id || other.color === color))
    .map((entrant) => ({
      ...entrant,
      mu: entrant.row.mu ?? FIRST_STRENGTH.mu,
      sigma: entrant.row.sigma ?? FIRST_STRENGTH.sigma,
    }));
  const counts = result.rated && new Set(contenders.map(({ color }) => color)).size > 1;
  const strengths = counts ? strengthsAfter(contenders, standings) : [];
  const everyone = lineup.players.map(({ color }, seat) => ({ color, forfeited: seats[seat].forfeited }));

  const ratings: RatingChange[] = [];
  const rows = people.map((entrant) => {
    const { id, row } = entrant;
    const played = { ...row, matches: row.matches + 1, wins: row.wins + Number(hasWon(entrant, everyone, standings)) };
    const index = contenders.findIndex((contender) => contender.id === id);
    const strength = strengths[index];
    if (!strength) return played;
    const [before, after, count] = [ratingOf(contenders[index]), ratingOf(strength), row.rated_matches + 1];
    ratings.push({ playerId: id, before, after, provisional: isProvisional(count) });
    const listed = visibility === "load-test" ? row.listed_rating : after;
    return { ...played, rated_matches: count, mu: strength.mu, sigma: strength.sigma, listed_rating: listed };
  });
  // An insert that always conflicts, as that updates any number of rows in one statement.
  const changed = ["matches", "wins", "rated_matches", "mu", "sigma", "listed_rating"] as const;
  await db
    .insertInto("players")
    .values(rows)
    .onConflict((conflict) =>
      conflict
        .column("id")
        .doUpdateSet(({ ref }) => Object.fromEntries(changed.map((column) => [column, ref(`excluded.${column}`)]))),
    )
    .execute();
  return ratings;
}

/** A fair run counts as solved, and a listed one for the records too. An earlier time stands against an equal one. */
async function offerTime(
  { db }: Scope,
  { matchId, map, visibility, practice, seats, lineup }: NewResult,
  playerId: string | undefined,
  time: { ticks: number; match_number: number },
): Promise<void> {
  if (visibility === "load-test" || seats[0].bot || isHandicapped(lineup.players[0].handicap)) return;
  if (playerId !== undefined) {
    await db
      .insertInto("solved")
      .values({ player_id: playerId, map_hash: map.hash, practice: practice ? 1 : 0, ...time })
      .onConflict((conflict) =>
        conflict
          .columns(["player_id", "map_hash", "practice"])
          .doUpdateSet(time)
          .where("solved.ticks", ">", time.ticks),
      )
      .execute();
  }
  if (visibility !== "listed") return;
  await db
    .insertInto("records")
    .values({ map_hash: map.hash, player: playerId ?? `match-${matchId}`, ...time })
    .onConflict((conflict) =>
      conflict.columns(["player", "map_hash"]).doUpdateSet(time).where("records.ticks", ">", time.ticks),
    )
    .execute();
  await db
    .insertInto("map_versions")
    .values({ id_digest: digestOfMapId(map.id), map_hash: map.hash })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
