import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import type { Request } from "express";
import { Refusal } from "../refusal.js";
import type { Settings } from "../settings.js";

export interface Caller {
  /** Showed the operator's token. */
  readonly operator: boolean;
  /** Where the request comes from, for bans and the log. */
  readonly network: string;
  /** The same, for the limits of one address. Absent if the caller is exempt from them. */
  readonly address?: string;
  /** A player's token, if one came as the bearer token. It has not been checked. */
  readonly token?: string;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|\[?::1\]?|(::ffff:)?127(\.\d+){3})$/i.test(host);
}

const sha256 = (text: string): Buffer => createHash("sha256").update(text).digest();

/** In a time that tells nothing of the secret. */
export function showsSecret(shown: string | undefined, secret: string | undefined): boolean {
  return shown !== undefined && secret !== undefined && timingSafeEqual(sha256(shown), sha256(secret));
}

export function bearerOf(request: Request): string | undefined {
  return /^Bearer (.+)$/i.exec(request.get("authorization") ?? "")?.[1];
}

/** One IPv6 subscriber has a whole /64, so that is what counts as an address. However it is spelled, it is one text. */
export function networkOf(ip: string): string {
  if (isIP(ip) !== 6 || ip.includes(".")) return ip.replace(/^::ffff:/i, "");
  const [head, tail = []] = ip.split("::").map((part) => (part === "" ? [] : part.split(":")));
  const zeros = Array.from({ length: 8 - head.length - tail.length }, () => "0");
  const prefix = [...head, ...zeros, ...tail].slice(0, 4).map((part) => Number.parseInt(part, 16).toString(16));
  return `${prefix.join(":")}::`;
}

/** The socket's address, or what a trusted proxy or gateway says that it is. */
export function ipOf(request: Request, { gatewayToken }: Settings): string {
  const shown = request.get("x-lixrace-gateway");
  if (shown === undefined) return request.ip ?? "";
  if (!showsSecret(shown, gatewayToken))
    throw new Refusal("operator/invalid", "That is not this server's gateway token.");
  return request.get("x-forwarded-for")?.split(",")[0].trim() ?? request.ip ?? "";
}

export function callerOf(request: Request, settings: Settings): Caller {
  const ip = ipOf(request, settings);
  const network = networkOf(ip);
  const bearer = bearerOf(request);
  if (showsSecret(bearer, settings.operatorToken)) return { operator: true, network };
  // A player's token is a JWT, so anything else was meant as the operator's.
  if (bearer !== undefined && settings.operatorToken !== undefined && bearer.split(".").length !== 3) {
    throw new Refusal("operator/invalid", "That is not this server's operator token.");
  }
  const isExempt = isLoopback(ip) && !settings.limitLoopback;
  return { operator: false, network, address: isExempt ? undefined : network, token: bearer };
}

/** The server's own pages, pages on the visitor's own machine and programs may call it, and those that are listed. */
export function allowsOrigin({ headers }: IncomingMessage, { allowedOrigins, publicUrl }: Settings): boolean {
  const { origin, host } = headers;
  if (origin === undefined || allowedOrigins.includes("*") || allowedOrigins.includes(origin)) return true;
  if (!URL.canParse(origin)) return false;
  const page = new URL(origin);
  return page.host === host || isLoopback(page.hostname) || (!!publicUrl && new URL(publicUrl).origin === origin);
}
