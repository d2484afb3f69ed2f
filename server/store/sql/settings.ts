import { randomBytes } from "node:crypto";
import type { Scope } from "./database.js";

/** The secret that signs guest identities. The first process to ask makes it, for all. */
export async function storedSecret({ db }: Scope): Promise<string> {
  await db
    .insertInto("settings")
    .values({ name: "secret", value: randomBytes(32).toString("base64url") })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const { value } = await db
    .selectFrom("settings")
    .select("value")
    .where("name", "=", "secret")
    .executeTakeFirstOrThrow();
  return value;
}

/** A real write, since a database that is locked or read-only still answers a read. */
export async function probe({ db }: Scope): Promise<void> {
  const value = new Date().toISOString();
  await db
    .insertInto("settings")
    .values({ name: "probed_at", value })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ value }))
    .execute();
}
