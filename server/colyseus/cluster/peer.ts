import { type BirpcReturn, createBirpc } from "birpc";
import type { Logger } from "pino";
import { Refusal } from "../../refusal.js";
import type { RoomHost } from "../../rooms/cluster.js";

/** For an answer that was lost though its process lives. Opening a room on a large map takes less. */
const ANSWER_WAIT_MS = 30_000;
/** A process whose beat stands still for this many of ours gets no new rooms, and nobody waits for its answers. */
const MISSED_BEATS_MAX = 3;

export interface Beat {
  readonly count: number;
  readonly takesRooms?: boolean;
  readonly rooms?: number;
}

/** One of birpc's messages: a call has arguments, and an answer may have an error. */
export interface Call {
  readonly a?: readonly unknown[];
  readonly e?: unknown;
}

const silence = (): Refusal => new Refusal("room/unavailable", "A process of the server does not answer.");

/** Another process of the cluster: what its beats say, and the calls to and from it. */
export class Peer {
  readonly host: BirpcReturn<RoomHost, RoomHost>;
  /** As Redis has it. */
  lastBeat = "";
  missedBeats = 0;
  rooms = 0;
  private offersRooms = false;
  private onCall!: (call: Call) => unknown;

  constructor(
    own: RoomHost,
    /** Says whether the process was listening. */
    send: (call: Call) => Promise<boolean>,
    private readonly logger: Logger,
  ) {
    this.host = createBirpc<RoomHost, RoomHost>(own, {
      bind: "functions",
      timeout: ANSWER_WAIT_MS,
      post: (call: Call) => void send(call).then((wasHeard) => wasHeard || this.stopWaiting()),
      on: (listener) => {
        this.onCall = listener;
      },
      serialize: (call: Call) => ({ ...call, e: call.e && this.plainRefusal(call.e) }),
      // JSON has turned a missing argument into null.
      deserialize: ({ a, e, ...rest }: Call) => ({ ...rest, a: a?.map((arg) => arg ?? undefined), e: e && revive(e) }),
      onTimeoutError: () => {
        throw silence();
      },
    });
  }

  get takesRooms(): boolean {
    return this.offersRooms && this.missedBeats < MISSED_BEATS_MAX;
  }

  noteBeat(text: string): void {
    this.missedBeats = text === this.lastBeat ? this.missedBeats + 1 : 0;
    if (this.missedBeats >= MISSED_BEATS_MAX) this.stopWaiting();
    if (this.missedBeats > 0) return;
    const { takesRooms = false, rooms = 0 }: Beat = JSON.parse(text);
    this.lastBeat = text;
    this.offersRooms = takesRooms;
    this.rooms = rooms;
  }

  async receive(call: Call): Promise<void> {
    await this.onCall(call);
  }

  /** Refuses the calls that are under way. The process may yet carry them out. */
  stopWaiting(): void {
    this.offersRooms = false;
    this.host.$rejectPendingCalls(({ reject }) => reject(silence()));
  }

  private plainRefusal(error: unknown): object {
    if (!(error instanceof Refusal)) this.logger.error({ err: error }, "a call from another process failed");
    const { code, message, status, problems } = error instanceof Refusal ? error : new Refusal("server/error");
    return { code, message, status, problems };
  }
}

function revive(plain: unknown): Refusal {
  const { code, message, status, problems } = plain as Refusal;
  return new Refusal(code, message, { status, problems });
}
