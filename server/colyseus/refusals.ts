// Colyseus's SDKs show a refusal's status and message, and nothing else. So its code goes in front of the message.
import { ErrorCode, ServerError } from "@colyseus/core";
import { withCode } from "../../shared/protocol/messages.js";
import { Refusal } from "../refusal.js";

/** For a socket that a room turns away. Colyseus tells the client the message of whatever is thrown. */
export function refusedJoin(error: unknown): ServerError {
  const { code, message } = error instanceof Refusal ? error : new Refusal("server/error");
  return new ServerError(ErrorCode.AUTH_FAILED, withCode(code, message));
}

/** The answer of `/matchmake/METHOD/…`, with the statuses that Colyseus's own route has. */
export function refusedMatchmaking(refusal: Refusal, method: string): { status: number; body: object } {
  const { code, problems } = refusal;
  const message = withCode(code, refusal.message);
  return { status: statusOf(refusal, method), body: { code, message, error: message, problems } };
}

function statusOf({ code, status }: Refusal, method: string): number {
  if (/^(maps?|server)\//.test(code)) return ErrorCode.MATCHMAKE_UNHANDLED;
  if (code !== "room/unknown" || status > 500) return status;
  return method === "joinById" ? ErrorCode.MATCHMAKE_INVALID_ROOM_ID : ErrorCode.MATCHMAKE_INVALID_CRITERIA;
}

export function unknownRoomName(known: readonly string[]): Refusal {
  const message = `The rooms here are ${known.map((name) => `"${name}"`).join(" and ")}.`;
  return new Refusal("room/unknown", message, { status: ErrorCode.MATCHMAKE_NO_HANDLER });
}
