// How a finished match lies in its rows, and how it is read back.
import type { Selectable } from "kysely";
import type { MatchPlayer, MatchSummary, StoredMatch } from "../../../shared/protocol/http.js";
import { tagOf } from "../../../shared/protocol/tag.js";
import type { Lineup } from "../../../shared/race/index.js";
import { isKey } from "../keys.js";
import { readRow } from "./damage.js";
import { isoTime, type Scope, type Tables } from "./database.js";

/** The JSON in `matches.summary`. The rest of a summary is in columns, and in `match_players`. */
export type StoredSummary = Omit<MatchSummary, "matchId" | "finishedAt" | "ratings" | "private">;

export const MATCH_COLUMNS = ["number", "id", "visibility", "finished_at", "group_code", "summary"] as const;
type MatchRow = Pick<Selectable<Tables["matches"]>, (typeof MATCH_COLUMNS)[number]>;
type SeatRow = Selectable<Tables["match_players"]>;

export type ReadMatch<Row = MatchRow> = Omit<Row, "summary"> & { readonly summary: MatchSummary };

/** The rows with their summaries read, less those that are damaged. */
export async function readMatches<Row extends MatchRow>(
  { db }: Scope,
  rows: readonly Row[],
): Promise<ReadMatch<Row>[]> {
  if (rows.length === 0) return [];
  const seats = new Map<number, SeatRow[]>(rows.map(({ number }) => [number, []]));
  const found = await db
    .selectFrom("match_players")
    .selectAll()
    .where("match_number", "in", [...seats.keys()])
    .orderBy("match_number")
    .orderBy("seat")
    .execute();
  for (const seat of found) seats.get(seat.match_number)?.push(seat);
  return rows.flatMap((row) => {
    const summary = readRow("matches", row.id, () => summaryOf(row, seats.get(row.number) ?? []));
    return summary ? { ...row, summary } : [];
  });
}

export async function readMatch(scope: Scope, matchId: string): Promise<ReadMatch | undefined> {
  if (!isKey(matchId)) return undefined;
  const rows = await scope.db.selectFrom("matches").select(MATCH_COLUMNS).where("id", "=", matchId).execute();
  return (await readMatches(scope, rows))[0];
}

/** The code opens the group's lobby, so it is for the operator alone. */
export function withCode({ summary, group_code }: ReadMatch): StoredMatch {
  return group_code === null ? summary : { ...summary, code: group_code };
}

function summaryOf(row: MatchRow, seats: readonly SeatRow[]): MatchSummary | undefined {
  const stored: StoredSummary = JSON.parse(row.summary);
  if (typeof stored.map.title !== "string" || !Array.isArray(stored.standings) || !stored.players[0]) return undefined;
  const players = stored.players.map((player, index): MatchPlayer => {
    const seat = seats.find(({ seat }) => seat === index);
    return seat?.name
      ? { ...player, name: JSON.parse(seat.name), id: seat.player_id, tag: tagOf(seat.player_id) }
      : player;
  });
  const ratings = seats.flatMap(({ player_id: playerId, rating_before: before, rating_after: after, provisional }) =>
    before === null || after === null ? [] : { playerId, before, after, provisional: provisional === 1 },
  );
  return {
    matchId: row.id,
    finishedAt: isoTime(row.finished_at),
    ...stored,
    players,
    ...(ratings.length > 0 && { ratings }),
    ...(row.visibility === "private" && { private: true }),
  };
}

/** Cannot be in a name, whose quotes JSON escapes. */
const INPUTS_KEY = ',"inputs":';

/** The JSON of any object with `inputs` as its last field. They may be megabytes, and are never parsed on the way. */
export function withInputs(head: object, inputsJson: string): string {
  return `${JSON.stringify(head).slice(0, -1)}${INPUTS_KEY}${inputsJson}}`;
}

/** The same as UTF-8, without the further copy of the inputs that joining the texts would make. */
export function bytesWithInputs(head: object, inputsJson: string): Uint8Array {
  const parts = [withInputs(head, "").slice(0, -1), inputsJson, "}"];
  const bytes = Buffer.alloc(parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0));
  let written = 0;
  for (const part of parts) written += bytes.write(part, written);
  return bytes;
}

export async function readRecording(
  { db }: Scope,
  { number, id }: Pick<MatchRow, "number" | "id">,
): Promise<{ lineup: Lineup; inputsJson: string } | undefined> {
  const row = await db
    .selectFrom("recordings")
    .select("recording")
    .where("match_number", "=", number)
    .executeTakeFirst();
  return readRow("recordings", id, () => {
    const at = row?.recording.indexOf(`${INPUTS_KEY}[`) ?? -1;
    if (at < 0 || !row?.recording.endsWith("]}")) return undefined;
    const { players, permutation }: Lineup = JSON.parse(`${row.recording.slice(0, at)}}`).lineup;
    return {
      lineup: { players: [...players], permutation },
      inputsJson: row.recording.slice(at + INPUTS_KEY.length, -1),
    };
  });
}

/** The lineup with each player's name as `nameOf` gives it. */
export function renamed(lineup: Lineup, nameOf: (seat: number) => string): Lineup {
  return { ...lineup, players: lineup.players.map((player, seat) => ({ ...player, name: nameOf(seat) })) };
}

/** Takes a player's name out of the JSON of the matches of schema 1, which are all time trials. */
export async function eraseStoredNames(transaction: Scope, playerId: string): Promise<void> {
  const { db } = transaction;
  const rows = await db
    .selectFrom("match_players")
    .innerJoin("matches", "number", "match_number")
    .select(["number", "id", "summary"])
    .where("player_id", "=", playerId)
    .where("name", "is", null)
    .execute();
  for (const row of rows) {
    const summary = readRow("matches", row.id, () => {
      const stored: StoredSummary = JSON.parse(row.summary);
      return JSON.stringify({ ...stored, players: [{ ...stored.players[0], name: "" }] });
    });
    if (summary) await db.updateTable("matches").set({ summary }).where("number", "=", row.number).execute();
    const old = await readRecording(transaction, row);
    if (!old) continue;
    const recording = withInputs({ lineup: renamed(old.lineup, () => "") }, old.inputsJson);
    await db.updateTable("recordings").set({ recording }).where("match_number", "=", row.number).execute();
  }
}
