import { isDeepStrictEqual } from "node:util";
import { REQUESTS, type RequestBody, type RequestType } from "../../shared/protocol/requests.js";
import { Refusal } from "../refusal.js";
import type { Member } from "./group.js";
import type { Match } from "./match.js";
import { parse } from "./requests.js";
import type { Run } from "./run.js";

type Handler<T extends RequestType> = (match: Match, sender: Member, body: RequestBody<T>) => void | Promise<void>;

function needLobby(match: Match): void {
  if (match.run) throw new Refusal("phase/not-lobby", "That can be changed only in the lobby.");
}

function needRun({ run }: Match): Run {
  if (!run) throw new Refusal("phase/not-running", "The match has not begun.");
  return run;
}

function needHost(match: Match, sender: Member): void {
  if (match.group.host !== sender.id) throw new Refusal("seat/not-host", "Only the host can do that.");
}

function needSeat(sender: Member): void {
  if (sender.spectator) throw new Refusal("seat/spectator", "A spectator has no color. Take a seat first.");
}

/** A change to what everyone agreed to by being ready. */
function changeTerms(match: Match, sender: Member, terms: Partial<Pick<Member, "color" | "handicap">>): void {
  needLobby(match);
  needSeat(sender);
  if (isDeepStrictEqual({ ...sender, ...terms }, sender)) return;
  Object.assign(sender, terms);
  match.group.clearReady();
  match.changed();
}

const HANDLERS: { [T in RequestType]?: Handler<T> } = {
  ping(match, sender, { sent }) {
    match.audience.tell(sender.id, "pong", match.run?.pong(sent) ?? { sent, clock: 0, rate: 0 });
  },

  snapshot(match, sender, { desync }) {
    const run = needRun(match);
    match.spend(sender, "snapshots");
    if (desync) match.services.observer.desync(match.matchId);
    run.catchUp(sender.id);
  },

  chat(match, sender, { text }) {
    match.spend(sender, "chat");
    match.audience.tellAll("chat", match.group.say(sender, text));
  },

  ready(match, sender, { ready }) {
    needLobby(match);
    if (match.group.host !== sender.id) needSeat(sender);
    sender.ready = ready;
    match.changed();
  },

  color: (match, sender, { color }) => changeTerms(match, sender, { color }),

  handicap: (match, sender, handicap) => changeTerms(match, sender, { handicap }),

  spectate(match, sender, { spectator }) {
    needLobby(match);
    if (spectator) match.group.unseat(sender);
    else match.group.seat(sender);
    match.changed();
  },

  async map(match, sender, { map: id }) {
    needLobby(match);
    needHost(match, sender);
    match.spend(sender, "mapLoads");
    const request = ++match.mapRequests;
    const map = await match.services.loadMap(id);
    // While it loaded, the host may have picked another, or the match may have begun.
    if (request !== match.mapRequests) return;
    needLobby(match);
    if (map.ref.hash !== match.map.ref.hash) match.group.clearReady();
    match.map = map;
    match.changed();
  },

  addBot(match, sender, { level, color }) {
    needLobby(match);
    needHost(match, sender);
    if (match.rules.solo) throw new Refusal("room/solo", "A time trial has one player.");
    match.group.addBot(level, color);
    match.changed();
  },

  kick(match, sender, { player }) {
    needHost(match, sender);
    const member = match.group.find(player);
    if (member === sender) throw new Refusal("player/self", "To go yourself, leave the room.");
    if (member.bot) needLobby(match);
    match.kick(member);
    match.changed();
  },

  moveToSpectators(match, sender, { player }) {
    needLobby(match);
    needHost(match, sender);
    match.group.unseat(match.group.find(player));
    match.changed();
  },

  end(match, sender) {
    needHost(match, sender);
    const run = needRun(match);
    if (run.phase === "finished") throw new Refusal("phase/not-running", "The match has ended already.");
    run.play.end();
  },

  async rematch(match, sender, { map = match.map.ref.id }) {
    if (match.phase !== "finished") throw new Refusal("phase/not-finished", "A rematch comes after the result.");
    if (sender.spectator || map !== match.map.ref.id) needHost(match, sender);
    if (match.movedTo !== undefined) return;
    match.spend(sender, "mapLoads");
    match.movedTo = "";
    try {
      const group = match.group.saveForRematch((member) => match.isAround(member));
      match.movedTo = await match.services.openRoom({ mapId: map, rules: match.rules, group });
    } catch (error) {
      match.movedTo = undefined;
      throw error;
    }
    match.audience.tellAll("moved", { roomId: match.movedTo });
    match.changed();
  },
};

/** Carries out a message that is no input, or throws a `Refusal` and changes nothing. */
export function handleRequest<T extends RequestType>(
  match: Match,
  sender: Member,
  type: T,
  payload: unknown,
): Promise<void> | undefined {
  const body = parse(REQUESTS[type], payload, "message/malformed") as RequestBody<T>;
  return HANDLERS[type]?.(match, sender, body) ?? undefined;
}
