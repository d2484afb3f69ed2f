import type { AnyEvent, PartyViewMessage } from "../../shared/courses.js";
import type { LixViewer } from "../../shared/lix/viewer.js";
import type { ChatLine, MatchResult, Phase, Rejected, Snapshot } from "../../shared/protocol/messages.js";
import type { Course, Input } from "../../shared/race/index.js";
import type { LixraceError } from "./error.js";

export type ConnectionStatus = "connected" | "reconnecting" | "closed";

export type LixViewMessage = ReturnType<LixViewer["whole"]>;
/** What a thin client draws from. `"lix" in view` tells the two apart. */
export type View = LixViewMessage | PartyViewMessage;

export interface Desync {
  readonly tick: number;
  readonly expected: number;
  readonly actual: number;
}

/** What happens on the course: `spawned`, `assigned`, `died`, `scored` and more. Each fires once, when confirmed. */
export type CourseEvents = { [Type in AnyEvent["type"]]: (event: Extract<AnyEvent, { type: Type }>) => void };

export interface NetcodeEvents extends CourseEvents {
  phase(phase: Phase): void;
  /** Overtime has begun. */
  overtime(ticksLeft: number): void;
  /** Overtime has run out, and the exits are closed. */
  timeUp(): void;
  finished(result: MatchResult): void;
  /** The confirmed course has moved on. */
  confirmed(course: Course): void;
  /** An event of a tick that is shown for the first time: on time for a sound, but a rollback may undo it. */
  predicted(event: AnyEvent): void;
  /** The replica differed from the server. It takes a snapshot and goes on by itself. */
  desync(desync: Desync): void;
  /** The server refused an input or a request. */
  rejected(rejected: Rejected): void;
  /** With `input`, for a client that runs the rules by itself: all that it needs to follow the match from here. */
  snapshot(snapshot: Snapshot): void;
  /** The server has accepted an input, this client's or another's. It is provisional until its tick is confirmed. */
  input(input: Input): void;
  /** For a thin client. */
  view(view: View): void;
  /** Something failed that the SDK will try again, such as fetching the map. */
  error(error: LixraceError): void;
}

export interface MatchEvents extends NetcodeEvents {
  /** Anything in `state` has changed. */
  state(): void;
  chat(line: ChatLine): void;
  /** A line for everyone to read: from an operator, of a coming stop, or of a new host. */
  notice(text: string): void;
  /** `Match.lastResult` has changed. */
  lastResult(result: MatchResult): void;
  connection(status: ConnectionStatus): void;
  /** The group has gone on to a rematch, and this object with it. */
  moved(roomId: string): void;
  /** For good. `error` says why, unless `leave` was called. */
  closed(error: LixraceError | undefined): void;
}
