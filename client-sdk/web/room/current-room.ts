import { atom } from "nanostores";
import { type BotLevel, LixraceError, type Match, type MatchOptions, type SavedSeat } from "../../sdk/index.js";
import { go, goInstead, route } from "../navigation.js";
import { typedName } from "../preferences.js";
import { api, client } from "../server.js";
import { ask } from "../ui/questions.js";
import { toastError, toastNews } from "../ui/toasts.js";
import { explained } from "../words.js";
import { membersOf, ownColor } from "./members.js";

const BOTS_MAX = 3;
/** A click that comes a moment too late is refused, which is no news to the player. */
const QUIET_REFUSALS = ["phase/not-running", "phase/not-lobby"];
/** People reload when the server restarts, which is just when it does not answer. */
const RESUME_TRIES = 20;
const RESUME_RETRY_MS = 1000;

/** This tab's stay with one group, through all its rematches. It lasts while the player looks at other screens. */
export interface CurrentRoom {
  readonly match: Match;
  readonly code: string;
  /** Why the room was closed to this player. */
  closedBy?: LixraceError;
}

export const currentRoom = atom<CurrentRoom | undefined>(undefined);
export const isEntering = atom(false);

route.listen(() => {
  if (currentRoom.get()?.closedBy) currentRoom.set(undefined);
});

/** Whether leaving now would resign. */
export function isPlaying({ phase, me }: Match): boolean {
  return phase !== "lobby" && phase !== "finished" && me?.spectator === false;
}

/** Asks the player, if there is a seat or a match to lose. */
export async function mayGiveUpSeat(): Promise<boolean> {
  const present = currentRoom.get();
  if (!present || present.closedBy) return true;
  const { match, code } = present;
  if (isPlaying(match)) return askToResign(code);
  if (match.state.solo) return true;
  return ask({ title: `Leave room ${code}?`, text: "You give up your seat there.", yes: "Leave it" });
}

function askToResign(code: string): Promise<boolean> {
  const text = `You are playing in room ${code}. Whoever leaves a match has lost it.`;
  return ask({ title: "Leave your match?", text, yes: "Leave it" });
}

/** A page that was opened anew is in no room, while its match may go on without it. */
async function mayForsakeSavedSeat(nextCode: string | undefined): Promise<boolean> {
  const seat = currentRoom.get() ? undefined : (client.tabSeat ?? client.lastSeat);
  if (!seat || seat.spectator || seat.code === nextCode) return true;
  const room = await api.roomByCode(seat.code).catch(() => undefined);
  return !room || room.phase === "lobby" || room.phase === "finished" || askToResign(seat.code);
}

export function giveUpSeat(): void {
  const match = currentRoom.get()?.match;
  if (match?.connection === "connected" && match.phase === "running") resign(match);
  void match?.leave();
  currentRoom.set(undefined);
}

/** Nobody should wait for a color that will not come back. In a countdown or a pause, the server sees to that. */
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

interface Entry {
  /** Of the room, if it is known beforehand. */
  readonly code?: string;
  /** The new room stands for the present one: nothing is asked, and Back does not lead to the old one. */
  readonly replaces?: boolean;
}

/** Goes into the room that `open` gives. A failure is shown to the player, and gives undefined. */
async function enter(
  open: (options: MatchOptions) => Promise<Match | undefined>,
  { code, replaces = false }: Entry = {},
): Promise<Match | undefined> {
  if (isEntering.get()) return undefined;
  isEntering.set(true);
  try {
    if (!replaces && !((await mayGiveUpSeat()) && (await mayForsakeSavedSeat(code)))) return undefined;
    const match = await open({ name: typedName.get().trim() || undefined });
    if (!match) throw new Error("That room has closed.");
    giveUpSeat();
    (replaces ? goInstead : go)("room", match.state.code);
    currentRoom.set(follow(match));
    return match;
  } catch (error) {
    const isBanned = error instanceof LixraceError && error.code === "player/banned";
    if (isBanned) void ask({ title: "You are banned", text: explained(error) });
    else toastError(error);
    return undefined;
  } finally {
    isEntering.set(false);
  }
}

function follow(match: Match): CurrentRoom {
  const followed: CurrentRoom = { match, code: match.state.code };
  match.on("rejected", (rejected) => {
    if (!QUIET_REFUSALS.includes(rejected.code)) toastError(rejected);
  });
  match.on("error", toastError);
  match.on("notice", toastNews);
  match.on("phase", (phase) => {
    if (phase === "countdown" && isPlaying(match)) go("room", followed.code);
  });
  match.on("closed", (error) => {
    followed.closedBy = error;
    if (error && route.get().screen !== "room") toastError(error);
  });
  return followed;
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
export async function restartTimeTrial({ state: { map } }: Match): Promise<void> {
  (await enter((options) => client.create({ ...options, map: map.id, solo: true }), { replaces: true }))?.ready();
}

/** Whoever has a seat in that group gets it back. */
export function joinRoom(code: string, wishes: MatchOptions = {}): void {
  const present = currentRoom.get();
  if (present?.code === code && !present.closedBy) go("room", code);
  else void enter((options) => client.join(code, { ...options, ...wishes }), { code });
}

export function resumeSeat(seat: SavedSeat): Promise<Match | undefined> {
  const resume = async (options: MatchOptions): Promise<Match | undefined> => {
    for (let tries = 1; ; tries++) {
      try {
        return await client.resume(seat, options);
      } catch (error) {
        if (!(error instanceof LixraceError && error.retry) || tries === RESUME_TRIES) throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, RESUME_RETRY_MS));
    }
  };
  return enter(resume, { code: seat.code });
}
