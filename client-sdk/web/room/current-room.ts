import { atom } from "nanostores";
import {
  type BotLevel,
  LixraceError,
  type Match,
  type MatchOptions,
  type MatchResult,
  type SavedSeat,
} from "../../sdk/index.js";
import { go, route } from "../navigation.js";
import { ownMatches, playerName } from "../preferences.js";
import { api, client } from "../server.js";
import { toastError } from "../ui/toasts.js";
import { membersOf, ownColor } from "./members.js";

const BOTS_MAX = 3;
const OWN_MATCHES_KEPT = 20;
/** A click that comes a moment too late is refused, which is no news to the player. */
const QUIET_REFUSALS = ["phase/not-running", "phase/not-lobby"];
/** People reload when the server restarts, which is just when their room is being rebuilt. */
const PASSING_REFUSALS = ["room/recovering", "room/unavailable", "link/unreachable"];
const RESUME_TRIES = 20;
const RESUME_RETRY_MS = 1000;

/** This tab's stay with one group, through all its rematches. */
export interface CurrentRoom {
  readonly match: Match;
  readonly code: string;
  lastResult?: MatchResult;
  /** Why the room was closed to this player. */
  closedBy?: Error;
}

export const currentRoom = atom<CurrentRoom | undefined>(undefined);
export const isEntering = atom(false);

// Whoever walks out of a lobby must not hold up its start. A seat in a match is kept, as Back is easily hit.
route.listen(({ screen, subject }) => {
  const present = currentRoom.get();
  if (!present || (screen === "room" && subject.toUpperCase() === present.code)) return;
  if (present.match.phase === "lobby" || present.closedBy) giveUpSeat();
});

export function giveUpSeat(): void {
  const match = currentRoom.get()?.match;
  if (match?.connection === "connected" && !["lobby", "finished"].includes(match.phase)) resign(match);
  void match?.leave();
  currentRoom.set(undefined);
}

/** Nobody should have to wait for a color that will not come back. Teammates play on. */
function resign(match: Match): void {
  const others = membersOf(match).filter(({ id }) => id !== match.sessionId);
  const color = ownColor(match);
  if (match.me?.host && others.every(({ player }) => player.bot)) match.end();
  else if (color && !others.some(({ player }) => player.color === color)) void match.nuke();
}

export function leaveRoom(): void {
  go("home");
  giveUpSeat();
}

/** Goes into the room that `open` gives. A failure is shown to the player, and gives undefined. */
async function enter(open: (options: MatchOptions) => Promise<Match | undefined>): Promise<Match | undefined> {
  if (isEntering.get()) return undefined;
  isEntering.set(true);
  try {
    const match = await open({ name: playerName.get().trim() });
    if (!match) throw new Error("That room has closed.");
    giveUpSeat();
    currentRoom.set(follow(match));
    go("room", match.state.code);
    return match;
  } catch (error) {
    toastError(error);
    return undefined;
  } finally {
    isEntering.set(false);
  }
}

function follow(match: Match): CurrentRoom {
  const followed: CurrentRoom = { match, code: match.state.code, lastResult: match.result };
  match.on("rejected", (rejected) => {
    if (!QUIET_REFUSALS.includes(rejected.code)) toastError(rejected);
  });
  match.on("error", toastError);
  match.on("finished", (result) => {
    followed.lastResult = result;
    if (!match.me?.spectator) void keepOwnMatch(result.matchId);
  });
  match.on("closed", (error) => {
    followed.closedBy = error;
  });
  return followed;
}

async function keepOwnMatch(matchId: string): Promise<void> {
  const details = await api.match(matchId).catch(() => undefined);
  if (!details) return;
  const { lineup: _lineup, inputs: _inputs, ...summary } = details;
  const others = ownMatches.get().filter((kept) => kept.matchId !== matchId);
  ownMatches.set([summary, ...others].slice(0, OWN_MATCHES_KEPT));
}

export function quickMatch(): void {
  void enter((options) => client.quickMatch(options));
}

export function openRoom(visibility: "public" | "private", map?: string): void {
  void enter((options) => client.create({ ...options, map, private: visibility === "private" }));
}

export async function raceBots(level: BotLevel, map?: string): Promise<void> {
  const match = await enter((options) => client.create({ ...options, map, private: true }));
  if (match) await addRivals(match, level);
}

/** Adds bots up to the number of colors that the map was made for, but not a crowd. */
export async function addRivals(match: Match, level: BotLevel): Promise<void> {
  const { players } = await api.loadMap(match.state.map).then(
    ({ info }) => info,
    () => ({ players: 2 }),
  );
  for (let bots = Math.min(BOTS_MAX, Math.max(1, players - 1)); bots > 0; bots--) match.addBot(level);
}

export function startTimeTrial(map: string): Promise<Match | undefined> {
  return enter((options) => client.create({ ...options, map, solo: true }));
}

/** A new room is quicker than a rematch, which would wait for the nuke to run its course. */
export async function restartTimeTrial(match: Match): Promise<void> {
  (await startTimeTrial(match.state.map.id))?.ready();
}

export function joinRoom(code: string, spectator: boolean = false): void {
  const present = currentRoom.get();
  if (present?.code === code && !present.closedBy) go("room", code);
  else void enter((options) => client.join(code, { ...options, spectator }));
}

export function resumeSeat(seat: SavedSeat): Promise<Match | undefined> {
  return enter(async (options) => {
    for (let tries = 1; ; tries++) {
      try {
        return await client.resume(seat, options);
      } catch (error) {
        const passes = error instanceof LixraceError && PASSING_REFUSALS.includes(error.code);
        if (!passes || tries === RESUME_TRIES) throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, RESUME_RETRY_MS));
    }
  });
}
