import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Request } from "express";
import { Refusal } from "../refusal.js";
import type { Settings } from "../settings.js";

export interface Caller {
  /** Showed the operator's token. */
  readonly operator: boolean;
  /** What the limits for one address count against. Absent if the caller is exempt. */
  readonly address?: string;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|\[?::1\]?|(::ffff:)?127(\.\d+){3})$/i.test(host);
}

const sha256 = (text: string): Buffer => createHash("sha256").update(text).digest();

/** One IPv6 subscriber has a whole /64, so that is what counts as an address. */
function networkOf(ip: string): string {
  if (ip.includes(".")) return ip.replace(/^::ffff:/i, "");
  const [head, tail = []] = ip.split("::").map((part) => (part === "" ? [] : part.split(":")));
  const zeros = Array.from({ length: 8 - head.length - tail.length }, () => "0");
  return [...head, ...zeros, ...tail].slice(0, 4).join(":");
}

/** `request.ip` is the socket's address, or what a trusted proxy says that it is. */
export function callerOf(request: Request, { operatorToken, limitLoopback }: Settings): Caller {
  const shown = /^Bearer (.+)$/i.exec(request.get("authorization") ?? "")?.[1];
  if (shown !== undefined && operatorToken !== undefined) {
    if (timingSafeEqual(sha256(shown), sha256(operatorToken))) return { operator: true };
    throw new Refusal("operator/invalid", "That is not this server's operator token.");
  }
  const ip = request.ip ?? "";
  return { operator: false, address: isLoopback(ip) && !limitLoopback ? undefined : networkOf(ip) };
}

/** The server's own pages, pages on the visitor's own machine and programs may call it, and those that are listed. */
export function allowsOrigin({ headers }: IncomingMessage, { allowedOrigins, publicUrl }: Settings): boolean {
  const { origin, host } = headers;
  if (origin === undefined || allowedOrigins.includes("*") || allowedOrigins.includes(origin)) return true;
  if (!URL.canParse(origin)) return false;
  const page = new URL(origin);
  return page.host === host || isLoopback(page.hostname) || (!!publicUrl && new URL(publicUrl).origin === origin);
}
