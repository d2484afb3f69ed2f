// A program written against the release. It uses every message and route, and notes the shape of what comes back.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@colyseus/sdk";
import type { Sdk } from "./release.js";
import { shapeOf } from "./surface.js";

const LEVEL = readFileSync(join(import.meta.dirname, "level.txt"));
const JSON_TYPE = { "content-type": "application/json" };

/** Makes each request, and plays a Lix match and then a party race. Returns their results. */
export async function playWithSdk({ LixraceClient }: Sdk, url: string) {
  const host = await new LixraceClient(url).create({ map: "lixrace/brook-hop", name: "Anna", grace: 4 });
  const guest = await new LixraceClient(url).join(host.state.code, { name: "Ben" });
  const other = await new LixraceClient(url, { anonymous: true }).quickMatch({ map: "lixrace/brook-hop" });
  const players = [host, guest];
  const troubles: unknown[] = [];
  for (const match of players) {
    for (const event of ["rejected", "error", "desync"] as const) match.on(event, (what) => troubles.push(what));
  }
  const seen = (match: typeof host) => host.state.players.get(match.sessionId);
  await host.until(() => seen(other) !== undefined);
  host.moveToSpectators(other.sessionId);
  await other.until(() => other.me!.spectator);
  other.spectate(false);
  await host.until(() => !seen(other)!.spectator);
  host.kick(other.sessionId);
  const kicked = await other.until(() => false).catch(({ code }) => code);
  host.setMap("lixrace/first-steps");
  host.addBot("easy", "purple");
  guest.setColor("blue");
  guest.setHandicap({ score: "1/2" });
  guest.chat("Good luck");
  await host.until(() => host.state.map.id === "lixrace/first-steps" && host.chatLines.length > 0);

  const play = async (act: (match: typeof host) => Promise<{ accepted: boolean }>) => {
    for (const match of players) match.ready();
    await Promise.all(players.map((match) => match.until(() => (match.confirmed?.race.tick ?? 0) > 70)));
    guest.reconnect();
    await guest.until(() => guest.connection === "connected");
    const answers = await Promise.all(players.map(act));
    host.end();
    const [result] = await Promise.all(players.map((match) => match.finished()));
    await Promise.all(players.map((match) => match.until(() => match.confirmed?.race.tick === result.finalTick)));
    return { ...result, accepted: answers.every(({ accepted }) => accepted) };
  };
  const lix = await play((match) => match.assign(0, "climber"));
  host.rematch("lixrace/overland-sprint");
  const isThere = (match: typeof host) => match.state.map.kind === "party" && match.connection === "connected";
  await Promise.all(players.map((match) => match.until(() => isThere(match))));
  await host.until(() => seen(guest)?.connected === true);
  const party = await play((match) => match.command({ verb: "step", direction: "east" }));
  await Promise.all(players.map((match) => match.leave()));
  return { results: [lix, party], kicked, troubles, stats: players.map(({ stats }) => stats) };
}

/** What plain Colyseus clients of both views are sent, in a time trial of each kind. */
export async function messageFacts(url: string) {
  const facts: string[] = [];
  const open = async (method: "create" | "joinById" | "joinOrCreate", target: string, options: object) => {
    const room = await new Client(url)[method](target, options);
    room.reconnection.enabled = false;
    const arrivals = new Map<string, { promise: Promise<void>; arrive: () => void }>();
    const arrivalOf = (type: string) => {
      let arrive = () => {};
      const promise = new Promise<void>((resolve) => {
        arrive = resolve;
      });
      return arrivals.get(type) ?? arrivals.set(type, { promise, arrive }).get(type)!;
    };
    room.onMessage("*", (type, payload) => {
      facts.push(...shapeOf(payload, `${type}`));
      arrivalOf(`${type}`).arrive();
    });
    return { room, got: (type: string) => arrivalOf(type).promise };
  };
  const list = await open("joinOrCreate", "lobby", {});
  const inputs = [
    ["lixrace/first-steps", "assign", { lix: 0, skill: "climber" }],
    ["lixrace/overland-sprint", "command", { verb: "step", direction: "east" }],
  ] as const;
  for (const [map, type, fields] of inputs) {
    const host = await open("create", "match", { map, solo: true, view: "thin", protocol: 1 });
    const watcher = await open("joinById", host.room.roomId, { spectator: true });
    await list.got("+");
    host.room.send("ready", { ready: true });
    await watcher.got("snapshot");
    await new Promise((resolve) => host.room.onStateChange(({ tick }) => tick > 70 && resolve(tick)));
    host.room.send(type, { ...fields, seq: 1 });
    host.room.send(type, { seq: 2 });
    host.room.send("ping", { sent: 1 });
    host.room.send("chat", { text: "Hello" });
    watcher.room.send("snapshot", { desync: false });
    await Promise.all([watcher.got("input"), ...["accepted", "rejected", "pong", "chat", "view"].map(host.got)]);
    if (type === "command") await host.got("outcome");
    host.room.send("nuke", { seq: 3 });
    await host.got("result");
    host.room.send("rematch", {});
    await watcher.got("moved");
    await Promise.all([host, watcher].map(({ room }) => room.leave()));
  }
  await list.room.leave();
  return facts;
}

/** The status, the type and the shape of each route's answer, and the code of each refusal. It needs a stored match. */
export async function routeFacts({ LixraceClient }: Sdk, url: string) {
  const client = new LixraceClient(url);
  const lobby = await client.create();
  const [{ matchId }] = (await client.api.matches()).matches;
  const blanks = {
    CODE: lobby.state.code,
    MATCH: matchId,
    HASH: lobby.state.map.hash,
    WORLD: (await client.api.map("lixrace/overland-sprint")).hash,
  };
  const replay = Buffer.from(await (await fetch(client.api.replayUrl(matchId))).arrayBuffer());
  const post = (body: string | Buffer<ArrayBuffer>, headers = {}) => ({ method: "POST", body, headers });
  const asJson = JSON.stringify({ name: "level.txt", file: LEVEL.toString("base64"), tiles: {} });
  const requests: [string, RequestInit?][] = [
    ...`healthz readyz metrics api/info api/rooms api/rooms/CODE api/maps api/maps?kind=party&players=4&q=sprint
      api/maps/lixrace/first-steps api/map-reports api/content/HASH/pack?v=1 api/content/HASH/map.json
      api/content/HASH/land.png api/content/HASH/preview.png api/content/HASH/routes.json api/content/WORLD/map.json
      api/matches?limit=1 api/matches/MATCH api/matches/MATCH/replay api/records?limit=5
      api/nothing api/rooms/222222 api/maps?kind=golf api/maps/nothing api/content/HASH/nothing api/maps/%E0
      api/matches?limit=0 api/matches/nothing`
      .split(/\s+/)
      .map((path): [string] => [path]),
    ["api/identity", { method: "POST" }],
    ["api/identity as JSON", post("{}", JSON_TYPE)],
    ["api/maps as a form", post(LEVEL, { "content-type": "application/x-www-form-urlencoded" })],
    ["api/maps with no type", post(LEVEL)],
    ["api/maps as JSON", post(asJson, JSON_TYPE)],
    ["api/maps that is empty", post("")],
    ["api/maps that is broken", post("$ENGLISH Nothing\n")],
    ["api/replays", post(replay, { "content-type": "application/octet-stream" })],
    ["matchmake/create/match with a wrong option", post('{"grace":99}', JSON_TYPE)],
    ["matchmake/create/match with a wrong identity", post('{"identity":"x"}', JSON_TYPE)],
    ["matchmake/create/match with a later protocol", post('{"protocol":99}', JSON_TYPE)],
    ["matchmake/create/match with no such map", post('{"map":"nothing"}', JSON_TYPE)],
    ["matchmake/joinById/nothing", post("{}", JSON_TYPE)],
  ];
  const facts: string[] = [];
  for (const [name, request] of requests) {
    const response = await fetch(
      `${url}/${name.split(" ")[0].replace(/CODE|MATCH|HASH|WORLD/, (key) => blanks[key])}`,
      request,
    );
    const type = response.headers.get("content-type")?.split(";")[0];
    const text = await response.text();
    const body = type === "application/json" ? JSON.parse(text) : undefined;
    const details = response.ok
      ? body
        ? shapeOf(body)
        : (text.match(/(?<=^# TYPE )lixrace_.*/gm) ?? [])
      : [body?.code];
    const said = [`${response.status} ${type}`, ...details];
    facts.push(...said.map((fact) => `${request?.method ?? "GET"} /${name} ${fact}`));
  }
  await lobby.leave();
  return facts;
}
