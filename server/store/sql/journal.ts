import { sql } from "kysely";
import { byOrderOfPlay, type Input } from "../../../shared/race/index.js";
import { joinMany } from "../../../shared/text/join.js";
import type { MatchHeader } from "../../match/header.js";
import { failureOf } from "../failure.js";
import { FIRST_EPOCH, type MatchWrite, type WriteAnswer } from "../writes.js";
import { type Database, inTransaction, type Scope } from "./database.js";
import { readInputs, release, removeJournal, renew, setAside } from "./leases.js";
import { hasMap } from "./maps.js";
import { finishingEpoch, lockPlayers, storeResult } from "./results.js";
import { probe } from "./settings.js";
import { readMatch } from "./summaries.js";

const INPUTS_PER_READ = 5000;

/** Takes a JSON array of `MatchWrite`, and answers each. Throws if the whole database fails. */
export async function writeBatch(database: Database, batch: string, heartbeat: boolean): Promise<WriteAnswer[]> {
  const writes: MatchWrite[] = JSON.parse(batch);
  if (heartbeat) database.checkSpace();
  if (writes.length > 0) return writeOrSplit(database, writes);
  await probe(database);
  return [];
}

/** Halves a batch that fails until the bad write is alone, so that it stops no other match. */
async function writeOrSplit(scope: Scope, writes: readonly MatchWrite[]): Promise<WriteAnswer[]> {
  try {
    return await writeTogether(scope, writes);
  } catch (error) {
    const failure = failureOf(error);
    if (failure.kind === "down") throw error;
    if (writes.length === 1) {
      // Its owner is alive, so the match should stay its own. If this fails too, the answer already says why.
      await inTransaction(scope, (transaction) => renew(transaction, writes)).catch(() => {});
      return [failure];
    }
    const half = writes.length >> 1;
    const firstHalf = await writeOrSplit(scope, writes.slice(0, half));
    return [...firstHalf, ...(await writeOrSplit(scope, writes.slice(half)))];
  }
}

async function writeTogether(scope: Scope, writes: readonly MatchWrite[]): Promise<WriteAnswer[]> {
  // Most batches hold only inputs, and are one statement. If it skips any, the long way finds out why.
  const onlyInputs = writes.every(({ tick }) => tick === undefined);
  if (onlyInputs && (await appendInputs(scope, writes))) return writes.map(() => "written");

  return inTransaction(scope, async (transaction) => {
    const withoutMap = new Set<string>();
    for (const { header } of writes) {
      if (!header) continue;
      if (await hasMap(transaction, header.map.hash)) await begin(transaction, header);
      else withoutMap.add(header.matchId);
    }
    const owned = await renew(transaction, writes);
    await appendInputs(transaction, writes);
    const results = writes.flatMap(({ end }) => (end?.type === "finish" ? end.result : []));
    // All at once and in one order, or two processes that store the same players could wait for each other.
    if (results.length > 1) await lockPlayers(transaction, results);
    const answers: WriteAnswer[] = [];
    for (const write of writes) {
      if (withoutMap.has(write.matchId)) answers.push("needs-map");
      else if (owned.has(write.matchId)) answers.push(await end(transaction, write));
      else answers.push(await answerWithoutLease(transaction, write));
    }
    return answers;
  });
}

async function begin(transaction: Scope, header: MatchHeader): Promise<void> {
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
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Skips inputs that are there already, and those whose epoch has passed. True if it skipped none. */
async function appendInputs({ db, dialect }: Scope, writes: readonly MatchWrite[]): Promise<boolean> {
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

async function end(transaction: Scope, { matchId, epoch, end }: MatchWrite): Promise<WriteAnswer> {
  if (end?.type === "release") await release(transaction, matchId);
  if (end?.type === "set-aside") await setAside(transaction, matchId, end.reason);
  if (end?.type === "discard") await removeJournal(transaction, matchId);
  if (end?.type !== "finish") return "written";
  const played = await playedJson(transaction, matchId, end.result.finalTick);
  const ratings = await storeResult(transaction, end.result, epoch, played);
  await removeJournal(transaction, matchId);
  return ratings ? { ratings } : "written";
}

/** Read in parts, as the longest match would take over 100 MB in one. */
async function playedJson(transaction: Scope, matchId: string, finalTick: number): Promise<string> {
  const last = await transaction.db
    .selectFrom("journal_inputs")
    .select("position")
    .where("match_id", "=", matchId)
    .orderBy("position", "desc")
    .limit(1)
    .executeTakeFirst();
  const played: Input[] = [];
  for (let first = 0; first <= (last?.position ?? -1); first += INPUTS_PER_READ) {
    for (const { tick, player, action } of await readInputs(transaction, matchId, first, INPUTS_PER_READ)) {
      if (tick <= finalTick) played.push({ tick, player, action });
    }
  }
  return `[${joinMany(played.sort(byOrderOfPlay), (input) => JSON.stringify(input), ",")}]`;
}

/** The lease is also gone if this very write was committed before, and its answer never came. */
async function answerWithoutLease(transaction: Scope, { matchId, epoch }: MatchWrite): Promise<WriteAnswer> {
  if ((await finishingEpoch(transaction, matchId)) !== epoch) return "lost";
  const ratings = (await readMatch(transaction, matchId))?.summary.ratings;
  return ratings ? { ratings } : "written";
}
