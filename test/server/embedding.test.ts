import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { LixraceClient } from "../../client-sdk/sdk/index.js";
import { systemClock } from "../../server/index.js";
import { kept, playOut, quickRace } from "../client-sdk/web/quick-race.js";
import { createProject, printedIn } from "../support/examples.js";
import { freePort } from "../support/postgres.js";
import { startTestServer, until } from "../support/server.js";

const uploadQuickMap = async ({ api }: LixraceClient) =>
  (await api.uploadMap({ name: "quick.txt", file: btoa(quickRace()) })).id;

test("the club's server in the docs runs as printed", async () => {
  const project = createProject();
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const running = project.run("club.mjs", printedIn("embedding.md", "js")[0], [], { PORT: `${port}` });
  onTestFinished(async () => {
    running.child.kill("SIGKILL");
    await running.catch(() => {});
    project.remove();
  });
  const get = (path: string, headers = {}) => fetch(url + path, { headers, redirect: "manual" });
  await Promise.race([
    running,
    until(
      () =>
        get("/readyz").then(
          ({ ok }) => ok,
          () => false,
        ),
      100,
    ),
  ]);

  const logIn = (password: string) => get("/login", { authorization: `Basic ${btoa(password)}` });
  const cookieOf = async (password: string) => ({
    cookie: (await logIn(password)).headers.getSetCookie()[0].split(";")[0],
  });
  expect((await logIn("ann:a guess")).status).toBe(401);
  await expect(new LixraceClient(url).create()).rejects.toMatchObject({ code: "identity/needed" });
  await expect(new LixraceClient(url, { anonymous: true }).create()).rejects.toMatchObject({ code: "identity/needed" });

  const cookies = [await cookieOf("ann:change-me"), await cookieOf("bo:change-me-too")];
  const [ann, bo] = cookies.map((headers) => new LixraceClient(url, { headers }));
  const { matchId } = await playOut(await uploadQuickMap(ann), [ann, bo], { private: true, name: "Not Ann" });
  const results = join(project.folder, "results.jsonl");
  const line = await until(() => existsSync(results) && /.*\n/.exec(readFileSync(results, "utf8")), 50);
  expect(JSON.parse(line[0])).toMatchObject({
    matchId,
    players: [
      { id: "member-1", name: "Ann" },
      { id: "member-2", name: "Bo" },
    ],
  });
  expect((await bo.api.matches({ player: "member-2" })).matches).toMatchObject([{ matchId }]);
  expect(await bo.api.ratingHistory("member-2")).toHaveLength(1);

  const lobby = await kept(ann.create());
  expect([(await get("/monitor/api")).status, (await get("/monitor/api", cookies[1])).status]).toEqual([403, 403]);
  expect((await get("/monitor/", cookies[0])).status).toBe(200);
  const { rooms } = await (await get("/monitor/api", cookies[0])).json();
  expect(rooms).toContainEqual(expect.objectContaining({ roomId: lobby.roomId, clients: 1 }));

  await lobby.leave();
  running.child.kill("SIGTERM");
  await running;
});

test("hooks that throw or hang harm no match, and a result that was not taken comes again", async () => {
  const calls: string[] = [];
  const server = await startTestServer({
    clock: systemClock(8),
    countdownTicks: 3,
    authenticate(request) {
      const name = request.get("x-user");
      if (name === "hangs") return new Promise(() => {});
      if (name === "throws") throw new Error("The login's database is down");
      return name === undefined ? undefined : { id: name, name };
    },
    onResult({ matchId }) {
      if (calls.push(matchId) === 1) throw new Error("The disk is full");
      return new Promise(() => {});
    },
    express: (app) => app.get("/broken", () => Promise.reject(new Error("/a/secret/path"))),
  });
  onTestFinished(server.close);
  const as = (name: string) => new LixraceClient(server.url, { headers: { "x-user": name } });
  const refusals = ["hangs", "throws"].map((name) =>
    as(name)
      .create()
      .catch((error) => error.code),
  );
  const broken = await fetch(`${server.url}/broken`);
  expect([broken.status, (await broken.text()).includes("secret")]).toEqual([500, false]);

  const map = await uploadQuickMap(as("ann"));
  const first = await playOut(map, [as("ann"), as("bo")]);
  await until(() => calls.length === 2);
  const second = await playOut(map, [as("ann"), as("bo")]);
  await until(() => calls.length === 3);
  expect(calls).toEqual([first.matchId, first.matchId, second.matchId]);
  expect(await Promise.all(refusals)).toEqual(["identity/needed", "identity/needed"]);
});
