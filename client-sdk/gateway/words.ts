// What the gateway makes of the server's state for a Lix player to read.
import {
  type Ending,
  type Fraction,
  type HandicapState,
  type Lineup,
  type MatchResult,
  type PlayerColor,
  type PlayerState,
  type RoomEntry,
  TICKS_PER_SECOND,
} from "../sdk/index.js";
import type { Mood, Profile } from "./packets.js";
import { VOICE } from "./screen.js";

const ENDINGS: Readonly<Record<Ending, string>> = {
  played: "",
  host: " The host ended the match.",
  admin: " An operator ended the match.",
  limit: " The match reached the server's limit.",
};

/** By session id. Namesakes carry their tags, and so does whoever takes the gateway's name. */
export function namesOf(players: readonly (readonly [string, PlayerState])[]): Map<string, string> {
  const counts = new Map([[VOICE.name, 1]]);
  for (const [, { name }] of players) counts.set(name.toLowerCase(), (counts.get(name.toLowerCase()) ?? 0) + 1);
  return new Map(
    players.map(([id, { name, tag }]) => {
      // Lix shows 47 bytes, and the tag must be among them.
      const start = [...name].slice(0, Buffer.byteLength(name) > 40 ? 10 : undefined).join("");
      return [id, counts.get(name.toLowerCase()) === 1 ? name : `${start}#${tag}`];
    }),
  );
}

/** `color` is for a spectator, who has none on the server. */
export function profileOf(player: PlayerState, name: string, mood: Mood, color: PlayerColor): Profile {
  const { lix, skills, delay, score }: HandicapState = player.handicap;
  const fraction = (text: string): Fraction => text.split("/").map(Number) as [number, number];
  const handicap = { lix: fraction(lix), skills: fraction(skills), delay, score: fraction(score) };
  return { name, color: player.color || color, mood, handicap };
}

/** The room list has no free text but the owner's name (NET23). */
export function describeRoom({ host, map, phase, locked }: RoomEntry): Profile {
  const playing = phase === "lobby" || phase === "finished" ? "" : "(playing) ";
  const who = host === "" ? "" : `${[...host].slice(0, 12).join("")}: `;
  return { ...VOICE, mood: "notReady", name: `${locked ? "(locked) " : playing}${who}${map.title}` };
}

export function describeResult(result: MatchResult, lineup: Lineup | undefined, playerId: string): string[] {
  const { standings, solvedTick, ending, ratings, evening } = result;
  const places = standings.map(({ rank, color, score }) => {
    const names = lineup?.players.filter((player) => player.color === color).map(({ name }) => name) ?? [];
    const who = names.length === 1 || names.length === 2 ? `${names.join(" and ")} (${color})` : color;
    return `${rank}. ${who} ${Number(score.toFixed(1))}`;
  });
  const solved = solvedTick === undefined ? "" : ` Solved in ${(solvedTick / TICKS_PER_SECOND).toFixed(2)} seconds.`;
  const lines = [`Official result: ${places.join(", ")}.${solved}${ENDINGS[ending]}`];
  const rating = ratings?.find((change) => change.playerId === playerId);
  if (rating) lines.push(`Your rating goes from ${Math.round(rating.before)} to ${Math.round(rating.after)}.`);
  const table = evening?.map(({ rank, name, wins }) => `${rank}. ${name} (${wins} won)`);
  if (table) lines.push(`The playlist is over: ${table.join(", ")}.`);
  return lines;
}
