// The results that `onResult` has yet to hear of. A row is added in the transaction that stores its match.
import { sql } from "kysely";
import type { StoredMatch } from "../../../shared/protocol/http.js";
import { fromNow, inTransaction, type Scope } from "./database.js";
import { MATCH_COLUMNS, readMatches, withCode } from "./summaries.js";

export interface Delivery {
  readonly number: number;
  readonly failures: number;
  readonly match: StoredMatch;
}

/** Holds on to those that are `held` already, and takes up to `limit` more that are due. */
export function takeDeliveries(
  scope: Scope,
  held: readonly number[],
  limit: number,
  holdMs: number,
): Promise<Delivery[]> {
  return inTransaction(scope, async (transaction) => {
    const { db, dialect } = transaction;
    const holding = db.updateTable("deliveries").set({ due_at: fromNow(scope, holdMs) });
    if (held.length > 0) await holding.where("match_number", "in", held).execute();
    const due = await db
      .selectFrom("deliveries")
      .select(["match_number", "failures"])
      .where("due_at", "<=", dialect.now)
      .orderBy("due_at")
      .orderBy("match_number")
      .limit(limit)
      .modifyEnd(dialect.skippingLocked)
      .execute();
    if (due.length === 0) return [];
    const failures = new Map(due.map((row) => [row.match_number, row.failures]));
    const numbers = [...failures.keys()];
    await holding.where("match_number", "in", numbers).execute();
    const rows = await db
      .selectFrom("matches")
      .select(MATCH_COLUMNS)
      .where("number", "in", numbers)
      .orderBy("number")
      .execute();
    return (await readMatches(transaction, rows)).map((match) => ({
      number: match.number,
      failures: failures.get(match.number) ?? 0,
      match: withCode(match),
    }));
  });
}

/** Without `retryMs`, it has been delivered. */
export async function settleDelivery(scope: Scope, number: number, retryMs: number | undefined): Promise<void> {
  const { db } = scope;
  if (retryMs === undefined) {
    await db.deleteFrom("deliveries").where("match_number", "=", number).execute();
  } else {
    const again = { due_at: fromNow(scope, retryMs), failures: sql<number>`failures + 1` };
    await db.updateTable("deliveries").set(again).where("match_number", "=", number).execute();
  }
}
