import { execFileSync, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, beforeAll, expect, test } from "vitest";
import { driverOf } from "../../../server/store/sql/open.js";
import { isInstalled } from "../../support/cluster.js";
import { freePort, hasPostgres, Postgres, postgresAccount, queryPostgres } from "../../support/postgres.js";
import { describeNeeding } from "../../support/reference.js";
import { playRated, Site, until } from "./support.js";

/** Opens the database as a server does, and says how it is connected. */
async function connection(databaseUrl: string) {
  const database = await (await driverOf({ dataDir: "", databaseUrl })).openForServer();
  const query = sql`select ssl, current_setting('statement_timeout') as timeout from pg_stat_ssl where pid = pg_backend_pid()`;
  return (await query.execute(database.db).finally(database.close)).rows[0];
}

const hasAll = hasPostgres && ["pgbouncer", "openssl"].every(isInstalled);

describeNeeding(hasAll, "Postgres, pgbouncer and openssl", "ways to Postgres", () => {
  let postgres: Postgres;
  beforeAll(async () => {
    postgres = await Postgres.start();
  });
  afterAll(() => postgres?.remove());

  test("a socket, in each of psql's spellings", async () => {
    const { folder, port } = postgres;
    for (const url of [
      `postgres://lixrace@/postgres?host=${folder}&port=${port}`,
      `postgresql:///postgres?host=${folder}&port=${port}&user=lixrace&sslmode=require`,
      `postgres://lixrace@${encodeURIComponent(folder)}:${port}/postgres`,
    ]) {
      expect(await connection(url)).toEqual({ ssl: false, timeout: "3500ms" });
    }
  });

  test.for(["session", "transaction"])("PgBouncer with %s pooling", async (mode, context) => {
    const [port, users, config] = [
      await freePort(),
      ...["users", "ini"].map((end) => join(postgres.folder, `pool.${end}`)),
    ];
    writeFileSync(users, '"lixrace" ""\n');
    const settings = {
      listen_addr: "127.0.0.1",
      listen_port: port,
      unix_socket_dir: "",
      auth_type: "trust",
      auth_file: users,
      pool_mode: mode,
    };
    const lines = Object.entries(settings).map(([name, value]) => `${name} = ${value}`);
    writeFileSync(
      config,
      ["[databases]", `* = host=127.0.0.1 port=${postgres.port}`, "[pgbouncer]", ...lines].join("\n"),
    );
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    const pooler = spawn("pgbouncer", [config], { ...postgresAccount(), env, stdio: "ignore" });
    context.onTestFinished(() => void pooler.kill("SIGKILL"));
    const url = (await postgres.createDatabase()).replace(`:${postgres.port}/`, `:${port}/`);
    await until(() => queryPostgres(url, "select 1").catch(() => false));

    const store = await new Site(context, url).open();
    await Promise.all([playRated(store, ["anna", "ben"]), playRated(store, ["anna", "ben"])]);
    expect(await store.profiles.find("anna")).toMatchObject({ wins: 2 });
    if (mode === "session") expect(await connection(url)).toMatchObject({ timeout: "3500ms" });
  });

  test("a database that is not UTF-8 is refused, untouched", async () => {
    await queryPostgres(postgres.url(), "create database latin encoding 'LATIN1' template template0");
    await expect(connection(postgres.url("latin"))).rejects.toThrow("its encoding is LATIN1");
    expect(await queryPostgres(postgres.url("latin"), "select 1 from pg_tables where schemaname = 'public'")).toEqual(
      [],
    );
  });

  test("each sslmode means what it does to psql", async () => {
    const { folder } = postgres;
    for (const name of ["server", "other"]) {
      const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout ${name}.key -out ${name}.crt`;
      execFileSync("openssl", request.split(" "), { ...postgresAccount(), cwd: folder, stdio: "ignore" });
    }
    const outcomeOf = (query: string, host = "127.0.0.1") =>
      connection(
        `${postgres.url().replace("127.0.0.1", host)}?${query.replace("ROOT=", `sslrootcert=${folder}/`)}`,
      ).then(
        ({ ssl }) => (ssl ? "TLS" : "plain"),
        ({ message }) => message,
      );
    const check = async (table: Record<string, string>) => {
      for (const [query, outcome] of Object.entries(table)) expect(await outcomeOf(query), query).toContain(outcome);
    };

    await check({
      "": "plain",
      "sslmode=prefer": "plain",
      "sslmode=require": "does not support SSL",
      "sslmode=yes": "must be one of",
    });
    await queryPostgres(postgres.url(), "alter system set ssl = on");
    await postgres.restart();
    await check({
      "": "TLS",
      "sslmode=disable": "plain",
      "sslmode=allow": "plain",
      "sslmode=prefer": "TLS",
      "sslmode=require": "TLS",
      "sslmode=require&ROOT=other.crt": "certificate",
      "sslmode=verify-ca&ROOT=server.crt": "TLS",
      "sslmode=verify-ca&ROOT=other.crt": "certificate",
      "sslmode=verify-full&ROOT=missing.crt": "missing.crt",
      "sslmode=verify-full": "certificate",
      "sslrootcert=system": "certificate",
    });
    expect(await outcomeOf("sslmode=verify-full&ROOT=server.crt", "localhost")).toBe("TLS");
    expect(await outcomeOf("sslmode=verify-full&ROOT=server.crt")).toContain("does not match");

    writeFileSync(join(folder, "pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n");
    await queryPostgres(postgres.url(), "select pg_reload_conf()");
    await until(async () => (await outcomeOf("sslmode=disable")).includes("pg_hba.conf"));
    await check({ "sslmode=allow": "TLS" });
  });
});
