import { createHash, randomBytes } from "node:crypto";

const TICKET_LENGTH = 24;
const SESSION_ID_LENGTH = 16;

function digest(text: string, length: number): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, length);
}

export function newSeatToken(): string {
  return randomBytes(24).toString("base64url");
}

/**
 * Each key is the hash of the one before: token, ticket, session id. So any process can check a token, and none
 * stores one. The session id is public. Colyseus would hand a reserved seat to any socket that names it, so the
 * socket must also show the ticket.
 */
export function keysOf(token: string): { ticket: string; sessionId: string } {
  const ticket = digest(token, TICKET_LENGTH);
  return { ticket, sessionId: digest(ticket, SESSION_ID_LENGTH) };
}

/** Clients put a reservation's process id into the socket's path unread, so it can carry the ticket. */
export function withTicket(processId: string, ticket: string): string {
  return `${processId}-${ticket}`;
}

export function showsTicket(socketUrl: URL): boolean {
  const ticket = socketUrl.pathname.split("/").at(-2)?.slice(-TICKET_LENGTH) ?? "";
  return digest(ticket, SESSION_ID_LENGTH) === socketUrl.searchParams.get("sessionId");
}
