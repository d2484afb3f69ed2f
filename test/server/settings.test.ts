import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { flagOf, readSettings, SETTINGS } from "../../server/settings.js";
import { PROJECT_ROOT } from "../support/cli.js";

test("the operator's page names every setting", () => {
  const page = readFileSync(join(PROJECT_ROOT, "docs/operations.md"), "utf8");
  expect(Object.keys(SETTINGS.shape).filter((name) => !page.includes(`\`${flagOf(name)}\``))).toEqual([]);
});

test("text from the environment is read as numbers, lists and switches", () => {
  const given = { port: "80", trustProxy: "10.0.0.0/8, ::1", limitLoopback: "true" };
  expect(readSettings(given)).toMatchObject({ port: 80, trustProxy: ["10.0.0.0/8", "::1"], limitLoopback: true });
});

test.each([
  [{ port: "1.5" }, "--port (LIXRACE_PORT): expected a whole number from 0 to 65535"],
  [{ port: "70000" }, "--port (LIXRACE_PORT): expected a whole number from 0 to 65535"],
  [{ allowedOrigins: "example.org" }, "--allowed-origins (LIXRACE_ALLOWED_ORIGINS): expected * or origins"],
  [{ databaseUrl: "mysql://host/db" }, "--database-url (DATABASE_URL): expected an address like postgres://"],
  [{ redisUrl: "redis://host" }, "--redis-url (REDIS_URL): a cluster needs Postgres too"],
  [{ prot: 80 }, "prot"],
])("%j is refused", (given, message) => {
  expect(() => readSettings(given)).toThrow(message);
});
