export * from "../../shared/index.js";
export * from "../../shared/protocol/admin.js";
export type * from "../../shared/protocol/http.js";
export {
  CHAT_LENGTH_MAX,
  type ChatLine,
  type CreateOptions,
  type Ending,
  type EveningRow,
  GRACE_TICKS_MAX,
  type HandicapWish,
  type JoinOptions,
  type MatchResult,
  NAME_LENGTH_MAX,
  PHASES,
  type Phase,
  PLAYLIST_LENGTH_MAX,
  PROTOCOL_VERSION,
  parseGroupCode,
  type RatingChange,
  type Rejected,
  type Requests,
  type Snapshot,
  type WireInput,
} from "../../shared/protocol/messages.js";
export { REFUSALS, type RefusalCode } from "../../shared/protocol/refusals.js";
export type * from "../../shared/protocol/state.js";
export { tagOf } from "../../shared/protocol/tag.js";
export type { Account } from "./account.js";
export { AdminClient } from "./admin.js";
export type { Api } from "./api.js";
export { type AutoplayOptions, autoplay } from "./autoplay.js";
export { type ClientOptions, LixraceClient } from "./client.js";
export { LixraceError } from "./error.js";
export type { ConnectionStatus, Desync, LixViewMessage, MatchEvents, View } from "./events.js";
export type { Match, MatchOptions, MatchStats } from "./match.js";
export type { InputAnswer, RequestAnswer } from "./outbox.js";
export type { SavedSeat } from "./saved-state.js";
export { type KeyValueStore, StoredValue } from "./stored-value.js";
