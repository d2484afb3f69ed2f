// All that rooms and their adapters may know of a match.
export type { Joiner } from "./attendance.js";
export { OVERLOAD_PATCH_DIVISOR } from "./game.js";
export { newGroup, reservedGroup, tagOfMember } from "./group.js";
export type { RoomOptions } from "./header.js";
export type { SavedMatch } from "./journal.js";
export { Match, type MatchProgress, type MatchSetup, type MatchStatus } from "./match.js";
export { TokenBucket } from "./rate-limits.js";
export { resumeGroup } from "./series.js";
export type { GroupRecord, MatchObserver, MatchServices, Person, Transport } from "./services.js";
