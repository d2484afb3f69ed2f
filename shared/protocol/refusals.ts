export interface RefusalKind {
  /** Of an HTTP answer. A refused message has none, and Colyseus's matchmaking keeps its own 520s. */
  readonly status: number;
  /** Whether the very same request may succeed in a moment. */
  readonly retry: boolean;
  readonly meaning: string;
}

const final = (status: number, meaning: string): RefusalKind => ({ status, retry: false, meaning });
const passing = (status: number, meaning: string): RefusalKind => ({ status, retry: true, meaning });

/** Every way in which the server, or the SDK on its way there, says no. A code that was released never goes. */
export const REFUSALS = {
  "options/invalid": final(400, "An option is unknown or has a wrong value. The message names it."),
  "message/malformed": final(400, "A message cannot be read, or a field is wrong. The message names it."),
  "message/unknown": final(400, "The room takes no message of that name."),
  "message/too-fast": passing(429, "The sender is past its rate for this kind of message."),
  "protocol/version": final(400, "The client and the server speak different versions."),
  "origin/refused": final(403, "Pages of that site may not use the server."),

  "identity/invalid": final(401, "The token is not this server's, or has been signed out."),
  "identity/needed": final(401, "That takes a player's token, or the login of the site."),
  "identity/unknown-link": final(404, "The link code or recovery key is wrong, used or too old."),
  "operator/invalid": final(401, "That is not the operator's token."),
  "admin/invalid": final(401, "That is not the admin token."),
  "admin/unknown": final(404, "No ban, report, record or upload has that id."),
  "player/unknown": final(404, "Nobody has that id."),
  "player/self": final(400, "A host cannot do that to themselves."),
  "player/bot": final(400, "That cannot be done to a bot."),
  "player/banned": final(403, "An operator has banned the player or the address."),
  "player/muted": final(403, "An operator has barred the player or the address from chat."),

  "room/unknown": final(404, "No room has that id or code, or no lobby is open."),
  "room/full": final(400, "The room has no seat, or no place to watch."),
  "room/locked": final(403, "The host lets nobody new in."),
  "room/solo": final(400, "A time trial has one player."),
  "room/recovering": passing(503, "The room is being rebuilt."),
  "room/unavailable": passing(503, "The room's process, or Redis, does not answer."),
  "room/closed": final(410, "The room closed, as it was empty or idle or an operator closed it."),
  "room/failed": final(500, "An error in the server ended the match."),
  "seat/unknown": final(400, "The seat is not in this room, or has been freed."),
  "seat/replaced": final(409, "Another connection has the seat now."),
  "seat/kicked": final(403, "The host has removed the player."),
  "seat/spectator": final(403, "That is for players."),
  "seat/not-host": final(403, "That is for the host."),
  "seat/reserved": final(403, "The seats of this room are reserved for others."),
  "phase/not-lobby": final(409, "That can be done only in the lobby."),
  "phase/not-running": final(409, "The match has not begun, stands still or is over."),
  "phase/not-finished": final(409, "That comes after the result."),
  "input/too-early": final(400, "The stamp is too far ahead, or a time trial's nuke comes before tick 61."),
  "input/stale-seq": final(400, "The `seq` does not rise, and its answer is not among the last 256."),
  "input/limit": final(429, "The player has given all the inputs that a match holds. A nuke is still taken."),

  "limit/rooms": passing(429, "The address has all the rooms that it may have."),
  "limit/connections": passing(429, "The address has all the connections that it may have."),
  "limit/requests": passing(429, "The address makes too many requests."),
  "client/flood": final(429, "The client sent too much, or something unreadable."),
  "server/full": passing(503, "The server has no capacity for another room."),
  "server/stopping": passing(503, "The server is about to stop."),
  "server/error": final(500, "The server ran into an error. Its log says which."),
  "store/unavailable": passing(503, "The database fails or is too busy."),

  "map/unknown": final(404, "No map has that id or hash."),
  "map/broken": final(422, "The map cannot be played. `problems` says why."),
  "maps/bad-filter": final(400, "A filter of the map list is wrong."),
  "maps/busy": passing(503, "Too many maps or uploads wait to be read."),
  "maps/closed": passing(503, "The server is stopping, and reads no more maps."),
  "content/unknown": final(404, "The map has no file of that name."),
  "upload/malformed": final(400, "The body is no upload."),
  "upload/too-often": passing(429, "The address has used up its uploads for the hour."),
  "upload/no-room": final(507, "The space for uploads, or the address's share of it, is used up."),
  "replay/broken": final(422, "The replay cannot be played. `problems` says why."),
  "match/unknown": final(404, "No finished match has that id."),
  "practice/unsolved": final(422, "The practice run does not solve its map."),

  "http/unknown-route": final(404, "There is no such route."),
  "http/bad-path": final(400, "The path has a broken % escape."),
  "http/bad-query": final(400, "A query parameter is wrong. The message names it."),
  "http/bad-json": final(400, "The body is not JSON."),
  "http/bad-body": final(400, "A field of the body is wrong. The message names it."),
  "http/bad-encoding": final(415, "The body's encoding or charset is not supported."),
  "http/bad-request": final(400, "The request cannot be answered for another reason."),
  "http/too-large": final(413, "The body is over its limit."),
  "http/failed": final(500, "The server failed to answer. Its log says why."),

  "link/unreachable": passing(503, "From the SDK: no lixrace server answers."),
  "link/down": passing(503, "From the SDK: the connection is down just now."),
  "link/closed": final(410, "From the SDK: this client has left the room."),
  "map/unreadable": final(422, "From the SDK: the map or the snapshot that came cannot be read."),
} as const satisfies Record<string, RefusalKind>;

export type RefusalCode = keyof typeof REFUSALS;

export function isRefusalCode(code: unknown): code is RefusalCode {
  return typeof code === "string" && Object.hasOwn(REFUSALS, code);
}
