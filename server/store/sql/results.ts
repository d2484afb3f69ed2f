import type { MatchSummary } from "../../../shared/protocol/http.js";
import { isHandicapped, type Recording } from "../../../shared/race/index.js";
import type { MatchHeader, MatchOutcome } from "../../match/journal.js";
import type { Session, Visibility } from "./database.js";
import { digestOfMapId } from "./maps.js";

/** The JSON in `matches.summary`. */
export type StoredSummary = Omit<MatchSummary, "matchId" | "finishedAt">;

/** The epoch of the owner that stored a match's result, if one has. */
export async function finishingEpoch({ db }: Session, matchId: string): Promise<number | undefined> {
  return (await db.selectFrom("matches").select("epoch").where("id", "=", matchId).executeTakeFirst())?.epoch;
}

export async function storeResult(
  transaction: Session,
  header: MatchHeader,
  epoch: number,
  { finalTick, solvedTick, standings, inputs }: MatchOutcome,
): Promise<void> {
  const { db, dialect } = transaction;
  const { matchId, map, solo, lineup, entrants } = header;
  const players = lineup.players.map(({ name, color }, index) => ({ name, color, bot: entrants[index].bot }));
  const summary: StoredSummary = { map, solo, finalTick, solvedTick, players, standings };
  const { number } = await db
    .insertInto("matches")
    .values({
      id: matchId,
      epoch,
      map_hash: map.hash,
      visibility: visibilityOf(header),
      finished_at: dialect.now,
      summary: JSON.stringify(summary),
    })
    .returning("number")
    .executeTakeFirstOrThrow();
  const recording: Recording = { lineup, inputs: inputs.map(({ tick, player, action }) => ({ tick, player, action })) };
  await db
    .insertInto("recordings")
    .values({ match_number: number, recording: JSON.stringify(recording) })
    .execute();
  if (solvedTick !== undefined && countsForRecords(header)) await offerRecord(transaction, header, solvedTick, number);
}

function visibilityOf(header: MatchHeader): Visibility {
  if (header.loadTest) return "load-test";
  return header.private ? "private" : "listed";
}

function countsForRecords(header: MatchHeader): boolean {
  const { solo, entrants, lineup } = header;
  return solo && visibilityOf(header) === "listed" && !entrants[0].bot && !isHandicapped(lineup.players[0].handicap);
}

/** A player's earlier time stands against an equal one. */
async function offerRecord({ db }: Session, header: MatchHeader, ticks: number, matchNumber: number): Promise<void> {
  const { matchId, map, entrants } = header;
  const time = { ticks, match_number: matchNumber };
  await db
    .insertInto("records")
    .values({ map_hash: map.hash, player: entrants[0].guest ?? `match-${matchId}`, ...time })
    .onConflict((conflict) =>
      conflict.columns(["player", "map_hash"]).doUpdateSet(time).where("records.ticks", ">", ticks),
    )
    .execute();
  await db
    .insertInto("map_versions")
    .values({ id_digest: digestOfMapId(map.id), map_hash: map.hash })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
