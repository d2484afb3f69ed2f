import { SignJWT } from "jose";
import { expect, test } from "vitest";
import { AWKWARD_TEXT } from "../store/samples.js";
import { serveStore } from "../store/served-store.js";
import { describeOnBoth, play, playRated, Site } from "../store/support.js";

const refusal = (code: string) => expect.objectContaining({ code });

describeOnBoth("players", (newSite) => {
  test("an identity moves to other devices, shuts them out, and is deleted", async (context) => {
    const site = await newSite(context);
    const { store, ask, json } = await serveStore(context, site);
    const signIn = (body?: unknown) => json("POST api/identity", { body });
    const me = (token: string) => json("api/identity", { token });
    const [{ id, token, name, tag }, other] = [await signIn(), await signIn({})];
    expect(name).toMatch(/^[A-Z][a-z]+ [A-Z][a-z]+$/);
    expect(other.name).not.toBe(name);
    expect(await me(token)).toMatchObject({ id, name, tag, rating: 1500, provisional: true, hasRecoveryKey: false });

    const rename = (name: unknown) => json("PATCH api/identity", { token, body: { name } });
    for (const bad of ["", " ", "\u200b\u3164", 7]) expect(await rename(bad)).toEqual(refusal("http/bad-body"));
    expect(await rename(" Zoë <b> ")).toMatchObject({ id, name: "Zoë <b>" });

    const newLink = () => json("POST api/identity/links", { token });
    const { code, expiresAt } = await newLink();
    expect(Date.parse(expiresAt) - Date.now()).toSatisfy((ms) => ms > 480_000 && ms <= 601_000);
    const typed = ` ${code.slice(0, 4)}-${code.slice(4)}\n`.toLowerCase();
    const tries = await Promise.all([signIn({ link: typed }), signIn({ link: typed })]);
    const phone = tries.find((answer) => answer.id === id);
    expect(tries).toEqual(expect.arrayContaining([phone, refusal("identity/unknown-link")]));
    const old = await newLink();
    await site.run("update link_codes set expires_at = expires_at - 600001");
    expect(await signIn({ link: old.code })).toEqual(refusal("identity/unknown-link"));
    for (const body of [{ link: "" }, { recoveryKey: AWKWARD_TEXT }]) {
      expect(await signIn(body)).toEqual(refusal("identity/unknown-link"));
    }
    expect(await signIn(`link=${code}`)).toEqual(refusal("http/bad-json"));

    const { recoveryKey } = await json("POST api/identity/recovery-key", { token });
    expect(await signIn({ recoveryKey })).toMatchObject({ id, name: "Zoë <b>" });
    expect(JSON.stringify(await site.rows("select * from players"))).not.toContain(recoveryKey.slice(0, 9));
    const pending = await newLink();
    const renewed = await json("POST api/identity/sign-out", { token: phone.token });
    expect([await me(token), await me(phone.token)]).toEqual([
      refusal("identity/invalid"),
      refusal("identity/invalid"),
    ]);
    for (const body of [{ link: pending.code }, { recoveryKey }]) {
      expect(await signIn(body)).toEqual(refusal("identity/unknown-link"));
    }
    expect(await signIn({ recoveryKey: renewed.recoveryKey })).toMatchObject({ id });

    await play(store, { matchId: "trial", playerId: id, name: "Zoë <b>", solo: true }, { solvedTick: 80 });
    await playRated(store, [id, other.id], { matchId: "race" });
    expect((await ask("DELETE api/identity", { token: renewed.token })).status).toBe(204);
    await playRated(store, [id, other.id], { matchId: "was-running" });
    expect(await me(renewed.token)).toEqual(refusal("identity/invalid"));
    expect(await json(`api/players/${id}`)).toEqual(refusal("player/unknown"));
    expect(await json("api/records")).toMatchObject([{ player: "match-trial", name: "" }]);
    expect(await json("api/ratings")).toMatchObject([{ id: other.id, matches: 2, ratedMatches: 1 }]);
    for (const matchId of ["trial", "race", "was-running"]) {
      const match = await json(`api/matches/${matchId}`);
      expect([match.players[0], match.lineup.players[0].name]).toEqual([{ name: "", color: "red", bot: false }, ""]);
      expect(JSON.stringify(match)).not.toContain(id);
    }
  });

  test("a player's page has their ratings and matches, and the private ones for them alone", async (context) => {
    const { store, json } = await serveStore(context, await newSite(context));
    const [anna, ben] = [await json("POST api/identity"), await json("POST api/identity")];
    await playRated(store, [anna.id, ben.id], { matchId: "won" });
    await playRated(store, [anna.id, ben.id], { matchId: "unrated" }, { rated: false, ending: "admin" });
    await playRated(store, [anna.id, ben.id], { matchId: "cut", private: true }, { forfeits: [0], ending: "host" });
    await playRated(store, [anna.id, anna.id], { matchId: "herself" });
    await playRated(store, ["load1", "load2"], { loadTest: true });

    const page = (query: string, token?: string) => json(`api/matches?player=${anna.id}${query}`, { token });
    const ids = async (...call: [string, string?]) => (await page(...call)).matches.map(({ matchId }) => matchId);
    expect(await ids("", anna.token)).toEqual(["herself", "cut", "unrated", "won"]);
    for (const token of [undefined, ben.token]) expect(await ids("", token)).toEqual(["herself", "unrated", "won"]);
    expect(await ids(`&before=${(await page("&limit=2")).next}`)).toEqual(["won"]);

    const [herself, cut, unrated, won] = (await page("", anna.token)).matches;
    expect([herself.ratings, unrated.ratings, unrated.ending]).toEqual([undefined, undefined, "admin"]);
    expect(won.players).toMatchObject([{ id: anna.id, tag: anna.tag }, { id: ben.id }]);
    expect(won.ratings).toMatchObject([{ playerId: anna.id, before: 1500, after: 1605 }, { after: 1395 }]);
    expect(cut).toMatchObject({ ending: "host", private: true, players: [{ forfeited: true }, {}] });
    const rating = cut.ratings[0].after;
    expect(rating).toBeLessThan(1500);
    expect(await json(`api/players/${anna.id}/ratings`)).toEqual([
      { at: won.finishedAt, rating: 1605 },
      { at: cut.finishedAt, rating },
    ]);
    const profile = await json(`api/players/${anna.id}`);
    expect(profile).toMatchObject({ name: anna.name, rating, provisional: true, matches: 4, ratedMatches: 2 });
    expect(await json("api/ratings")).toMatchObject([{ id: ben.id, wins: 1 }, profile]);
    expect(await json(`api/ratings?after=${ben.id}`)).toEqual([profile]);

    await Promise.all(Array.from({ length: 8 }, () => playRated(store, [ben.id, anna.id])));
    expect(await json("api/ratings?limit=1")).toMatchObject([{ id: ben.id, provisional: false, wins: 9 }]);
  });

  test("bans and mutes hold by player or address until they end, and an operator's name sticks", async (context) => {
    const site = await newSite(context);
    const { store, json } = await serveStore(context, site);
    const { players, moderation } = store;
    const { id, token } = await json("POST api/identity");
    const ban = await moderation.ban({ kind: "ban", player: id, minutes: 5, reason: AWKWARD_TEXT });
    await moderation.ban({ kind: "ban", address: "192.0.2.1", minutes: 1, reason: "" });
    const mute = await moderation.ban({ kind: "mute", address: "192.0.2.2", minutes: 5, reason: "" });
    await expect(players.admit({ token, address: "192.0.2.9" })).rejects.toThrow(AWKWARD_TEXT);
    await expect(players.admit({ address: "192.0.2.1" })).rejects.toEqual(refusal("player/banned"));
    expect(await players.admit({ address: "192.0.2.2" })).toEqual({ mutedUntil: Date.parse(mute.until) });
    expect(await json("PATCH api/identity", { token, body: { name: "Rude" } })).toEqual(refusal("player/banned"));
    expect(await json("POST api/practice?map=any", { token, body: {} })).toEqual(refusal("player/banned"));
    expect((await json("api/identity", { token })).name).not.toBe("Rude");

    await site.run("update bans set expires_at = expires_at - 60001");
    await moderation.liftBan(ban.id);
    expect((await moderation.bans()).map(({ kind }) => kind)).toEqual(["mute"]);
    expect(await players.admit({ token, name: "Rude", address: "192.0.2.1" })).toMatchObject({
      player: { name: "Rude" },
    });

    const trial = (matchId, solvedTick) =>
      play(store, { matchId, playerId: id, name: "Rude", solo: true }, { solvedTick });
    await trial("before", 90);
    await moderation.renamePlayer(id, "Polite");
    await trial("during", 80);
    expect(await players.admit({ token, name: "Rude" })).toMatchObject({ player: { name: "Polite" } });
    expect((await json("PATCH api/identity", { token, body: { name: "Rude" } })).message).toContain("An operator");
    for (const route of ["records", "matches", "matches/before", "matches/during/replay", `players/${id}`]) {
      expect(JSON.stringify(await json(`api/${route}`))).toSatisfy((text) => /Polite/.test(text) && !/Rude/.test(text));
    }
  });
});

test.concurrent("a token of version 0.1.0 becomes a player, and one address sends only so many runs", async (context) => {
  const secret = "x".repeat(16);
  const { ask, json } = await serveStore(context, new Site(context), { secret });
  const claims = new SignJWT().setProtectedHeader({ alg: "HS256" }).setSubject("old").setAudience("lixrace/guest");
  const token = await claims.sign(Buffer.from(secret));
  const { name } = await json("api/identity", { token });
  expect(await json("api/players/old")).toMatchObject({ name, matches: 0 });
  expect(await json("api/identity")).toEqual(refusal("identity/needed"));

  const practice = (address: string) => ask("POST api/practice", { headers: { "x-forwarded-for": address } });
  for (let n = 0; n < 120; n++) expect((await practice(`2001:db8::${n}`)).status).toBe(400);
  expect([(await practice("2001:db8::ffff")).status, (await practice("2001:db8:1::")).status]).toEqual([429, 400]);
});

test.concurrent("a user of the site's login is a player, and a login that fails lets nobody in", async (context) => {
  const logins = {
    anna: () => ({ id: 7, name: "Anna" }),
    nobody: () => undefined,
    throws: () => Promise.reject(new Error("no session")),
    hangs: () => new Promise(() => {}),
    odd: () => ({ name: "No id" }),
  };
  const authenticate = (request) => logins[request.get("cookie")]();
  const { store, ask, json } = await serveStore(context, new Site(context), { authenticate });
  const as = (cookie: string, more = {}) => ({ headers: { cookie }, ...more });
  const { token } = await json("POST api/identity", as("anna"));
  await playRated(store, ["7", "8"], { private: true });
  expect(await json("api/identity", as("anna"))).toMatchObject({ id: "7", name: "Anna", login: true, rating: 1605 });
  expect((await json("api/matches?player=7", as("anna"))).matches).toHaveLength(1);
  expect((await json("api/matches?player=7", as("nobody", { token }))).matches).toEqual([]);
  expect((await ask("PATCH api/identity", as("anna", { body: { name: "Other" } }))).status).toBe(403);
  const failing = ["nobody", "throws", "hangs", "odd"].map((cookie) => ask("api/identity", as(cookie, { token })));
  expect((await Promise.all(failing)).map(({ status }) => status)).toEqual([401, 401, 503, 500]);
});
