import { sql } from "kysely";
import type { MatchHeader } from "../../match/journal.js";
import { failureOf } from "../failure.js";
import { FIRST_EPOCH, type MatchEnd, type MatchWrite, type WriteAnswer } from "../writes.js";
import { type Database, inTransaction, type Session } from "./database.js";
import { readHeader, release, renew } from "./leases.js";
import { hasMap } from "./maps.js";
import { finishingEpoch, storeResult } from "./results.js";
import { probe } from "./settings.js";

/** Takes a JSON array of `MatchWrite`, and answers each. Throws if the whole database fails. */
export async function writeBatch(database: Database, batch: string, heartbeat: boolean): Promise<WriteAnswer[]> {
  const writes: MatchWrite[] = JSON.parse(batch);
  if (heartbeat) database.checkSpace();
  if (writes.length > 0) return writeOrSplit(database, writes);
  await probe(database);
  return [];
}

/** Halves a batch that fails until the bad write is alone, so that it stops no other match. */
async function writeOrSplit(session: Session, writes: readonly MatchWrite[]): Promise<WriteAnswer[]> {
  try {
    return await writeTogether(session, writes);
  } catch (error) {
    const failure = failureOf(error);
    if (failure.kind === "down") throw error;
    if (writes.length === 1) {
      // Its owner is alive, so the match should stay its own. If this fails too, the answer already says why.
      await inTransaction(session, (transaction) => renew(transaction, writes)).catch(() => {});
      return [failure];
    }
    const half = writes.length >> 1;
    const firstHalf = await writeOrSplit(session, writes.slice(0, half));
    return [...firstHalf, ...(await writeOrSplit(session, writes.slice(half)))];
  }
}

async function writeTogether(session: Session, writes: readonly MatchWrite[]): Promise<WriteAnswer[]> {
  // Most batches hold only inputs, and are one statement. If it skips any, the long way finds out why.
  const onlyInputs = writes.every(({ tick }) => tick === undefined);
  if (onlyInputs && (await appendInputs(session, writes))) return writes.map(() => "written");

  return inTransaction(session, async (transaction) => {
    const withoutMap = new Set<string>();
    for (const { header } of writes) {
      if (!header) continue;
      if (await hasMap(transaction, header.map.hash)) await begin(transaction, header);
      else withoutMap.add(header.matchId);
    }
    const owned = await renew(transaction, writes);
    await appendInputs(transaction, writes);
    const answers: WriteAnswer[] = [];
    for (const write of writes) {
      if (withoutMap.has(write.matchId)) answers.push("needs-map");
      else if (owned.has(write.matchId)) {
        if (write.end) await end(transaction, write, write.end);
        answers.push("written");
      } else {
        // The lease is also gone if this very write was committed before, and its answer never came.
        answers.push((await finishingEpoch(transaction, write.matchId)) === write.epoch ? "written" : "lost");
      }
    }
    return answers;
  });
}

async function begin(transaction: Session, header: MatchHeader): Promise<void> {
  const { db, dialect } = transaction;
  const { matchId, roomId, map } = header;
  const { numInsertedOrUpdatedRows } = await db
    .insertInto("leases")
    .values({ match_id: matchId, room_id: roomId, epoch: FIRST_EPOCH, tick: 0, expires_at: dialect.now })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  if (!numInsertedOrUpdatedRows) return;
  // A retry must not revive a finished match. Asking after the insert also sees a finish that it had to wait for.
  if ((await finishingEpoch(transaction, matchId)) !== undefined) return removeJournal(transaction, matchId);
  await db
    .insertInto("journal_headers")
    .values({ match_id: matchId, map_hash: map.hash, header: JSON.stringify(header) })
    .execute();
}

/** Skips inputs that are there already, and those whose epoch has passed. True if it skipped none. */
async function appendInputs({ db, dialect }: Session, writes: readonly MatchWrite[]): Promise<boolean> {
  const entries = writes.flatMap(
    ({ matchId, epoch, inputs }) =>
      inputs?.list.map((input, index) => [matchId, epoch, inputs.first + index, JSON.stringify(input)]) ?? [],
  );
  if (entries.length === 0) return true;
  const { numAffectedRows } = await sql`
    insert into journal_inputs (match_id, position, input)
    select leases.match_id, cast(entry.value ->> 2 as integer), entry.value ->> 3
    from ${dialect.jsonRows}(${JSON.stringify(entries)}) as entry cross join leases
    where leases.match_id = entry.value ->> 0 and leases.epoch = cast(entry.value ->> 1 as integer)
    ${dialect.holdingLeases}
    on conflict do nothing`.execute(db);
  return Number(numAffectedRows) === entries.length;
}

async function end(transaction: Session, { matchId, epoch }: MatchWrite, how: MatchEnd): Promise<void> {
  if (how.type === "release") return release(transaction, matchId);
  if (how.type === "finish") await storeResult(transaction, await readHeader(transaction, matchId), epoch, how.outcome);
  await removeJournal(transaction, matchId);
}

async function removeJournal({ db }: Session, matchId: string): Promise<void> {
  for (const table of ["journal_inputs", "journal_headers", "leases"] as const) {
    await db.deleteFrom(table).where("match_id", "=", matchId).execute();
  }
}
