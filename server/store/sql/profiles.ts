// What anyone may see of a player.
import { type Selectable, sql } from "kysely";
import type { PlayerProfile, RatingPoint } from "../../../shared/protocol/http.js";
import { tagOf } from "../../../shared/protocol/tag.js";
import { FIRST_STRENGTH, isProvisional, ratingOf } from "../../players/ratings.js";
import { isKey } from "../keys.js";
import { isoTime, type Scope, type Tables } from "./database.js";

const RATING_POINTS_MAX = 500;
const FOUND_PLAYERS_MAX = 50;

function profileOf({ id, name, mu, matches, wins, rated_matches }: Selectable<Tables["players"]>): PlayerProfile {
  const rating = ratingOf({ mu: mu ?? FIRST_STRENGTH.mu });
  const provisional = isProvisional(rated_matches);
  return { id, name, tag: tagOf(id), rating, provisional, matches, wins, ratedMatches: rated_matches };
}

export async function findProfile({ db }: Scope, id: string): Promise<PlayerProfile | undefined> {
  if (!isKey(id)) return undefined;
  const row = await db
    .selectFrom("players")
    .selectAll()
    .where("id", "=", id)
    .where("deleted", "=", 0)
    .executeTakeFirst();
  return row && profileOf(row);
}

/** For an operator: the player with this id, or those whose names hold the text. */
export async function findPlayers(scope: Scope, text: string): Promise<PlayerProfile[]> {
  if (!isKey(text)) return [];
  const exact = await findProfile(scope, text);
  if (exact) return [exact];
  const rows = await scope.db
    .selectFrom("players")
    .selectAll()
    .where(sql<boolean>`lower(name) like lower(${`%${text.replace(/[%_!]/g, "!$&")}%`}) escape '!'`)
    .orderBy("matches", "desc")
    .orderBy("id")
    .limit(FOUND_PLAYERS_MAX)
    .execute();
  return rows.map(profileOf);
}

/** Best first. `after` is the last player of the page before. Undefined if that one is not on the leaderboard. */
export async function listLeaders(
  { db }: Scope,
  { limit, after }: { limit: number; after?: string },
): Promise<PlayerProfile[] | undefined> {
  let listed = db.selectFrom("players").selectAll().where("listed_rating", "is not", null);
  if (after !== undefined) {
    const last = await listed.where("id", "=", after).executeTakeFirst();
    if (!last) return undefined;
    listed = listed.where(sql<boolean>`(listed_rating, id) < (${last.listed_rating}, ${last.id})`);
  }
  return (await listed.orderBy("listed_rating", "desc").orderBy("id", "desc").limit(limit).execute()).map(profileOf);
}

/** The latest of a player's ratings, oldest first. Undefined if nobody has the id. */
export async function listRatings(scope: Scope, id: string): Promise<RatingPoint[] | undefined> {
  if (!(await findProfile(scope, id))) return undefined;
  const rows = await scope.db
    .selectFrom("match_players")
    .select(["rating_after", sql<number>`(select finished_at from matches where number = match_number)`.as("at")])
    .where("player_id", "=", id)
    .where("rating_after", "is not", null)
    .$narrowType<{ rating_after: number }>()
    .orderBy("match_number", "desc")
    .limit(RATING_POINTS_MAX)
    .execute();
  return rows.reverse().map(({ at, rating_after }) => ({ at: isoTime(at), rating: rating_after }));
}
