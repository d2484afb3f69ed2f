export * from "../../shared/index.js";
export type * from "../../shared/protocol/http.js";
export {
  CHAT_LENGTH_MAX,
  type ChatLine,
  type CreateOptions,
  GRACE_TICKS_MAX,
  type HandicapWish,
  type JoinOptions,
  type MatchResult,
  NAME_LENGTH_MAX,
  type Phase,
  PROTOCOL_VERSION,
  parseGroupCode,
  type Rejected,
} from "../../shared/protocol/messages.js";
export type * from "../../shared/protocol/state.js";
export type { Api } from "./api.js";
export { type AutoplayOptions, autoplay } from "./autoplay.js";
export { type ClientOptions, LixraceClient } from "./client.js";
export { LixraceError } from "./error.js";
export type { ConnectionStatus, Desync, MatchEvents } from "./events.js";
export type { Match, MatchOptions, MatchStats } from "./match.js";
export type { KeyValueStore, SavedSeat } from "./memory.js";
export type { InputAnswer } from "./outbox.js";
