import type { HttpRefusal } from "../../shared/protocol/http.js";
import { splitCode } from "../../shared/protocol/messages.js";
import { asLixraceError, LixraceError } from "./error.js";

const TIMEOUT_MS = 60_000;

export type HeaderValues = Readonly<Record<string, string>>;

export interface HttpCall {
  readonly method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Fields that are undefined are left out. */
  readonly query?: object;
  /** A file goes as it is, and anything else as JSON. */
  readonly body?: unknown;
  /** Shown as the bearer token. */
  readonly token?: string;
  readonly timeoutMs?: number;
}

/** Requests to one server. Every failure, up to the last byte of the answer, is a `LixraceError`. */
export class Http {
  constructor(
    /** Ends in a slash, and may have a path. */
    readonly baseUrl: string,
    private readonly headers: HeaderValues,
    /** The bearer token of a call that names none. */
    private readonly token?: string,
  ) {}

  json<T>(path: string, call: HttpCall = {}): Promise<T> {
    return this.send(path, call, (response) => response.json());
  }

  /** For a route whose answer says no more than its status. */
  async perform(path: string, call: HttpCall): Promise<void> {
    await this.send(path, call, (response) => response.text());
  }

  async send<T>(path: string, call: HttpCall, read: (response: Response) => Promise<T>): Promise<T> {
    const response = await fetch(this.urlOf(path, call.query), this.initOf(call)).catch(() => {
      throw new LixraceError("link/unreachable", `The server at ${this.baseUrl} does not answer.`);
    });
    const foreign = (): never => {
      const message = `${response.url} answered with HTTP status ${response.status}, but not as a lixrace server does.`;
      throw new LixraceError("link/unreachable", message);
    };
    // A captive portal, or a proxy that leads to the wrong site, answers everything with a page.
    if (response.ok && !response.headers.get("content-type")?.includes("html")) return read(response).catch(foreign);
    const refusal: Partial<HttpRefusal> | null = await response.json().catch(foreign);
    if (typeof refusal?.code !== "string") return foreign();
    // Matchmaking puts the code in front, as Colyseus's own SDKs show nothing but the message.
    const message = `${refusal.message ?? ""}`;
    throw new LixraceError(refusal.code, splitCode(message)?.message ?? message, refusal.problems);
  }

  private urlOf(path: string, query: object = {}): string {
    const given = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, `${value}`]]));
    return this.baseUrl + (given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path);
  }

  private initOf({ body, method, token = this.token, timeoutMs = TIMEOUT_MS }: HttpCall): RequestInit {
    try {
      const headers = new Headers(this.headers);
      // A site whose login takes this header has the first claim to it.
      if (token && !headers.has("authorization")) headers.set("authorization", `Bearer ${token}`);
      const signal = AbortSignal.timeout(timeoutMs);
      if (body === undefined) return { method, headers, signal };
      const isFile = body instanceof Blob;
      headers.set("content-type", isFile ? "application/octet-stream" : "application/json");
      return { method: method ?? "POST", headers, signal, body: isFile ? body : JSON.stringify(body) };
    } catch (error) {
      throw asLixraceError(error, "options/invalid");
    }
  }
}

/** Text as one step of a path. Half a surrogate pair, on which encoding would throw, is in no id. */
export function segment(text: string): string {
  return encodeURIComponent(text.replace(/\p{Cs}/gu, "\ufffd"));
}

/** A map's id or a file's name, which keeps its slashes. */
export function segments(path: string): string {
  return path.split("/").map(segment).join("/");
}

/** Takes `http`, `https`, `ws` and `wss`. */
export function baseUrlOf(url: string): string {
  try {
    const { protocol, origin, pathname } = new URL(url.replace(/^ws/, "http"));
    if (/^https?:$/.test(protocol)) return origin + pathname.replace(/\/?$/, "/");
  } catch {
    // Refused below, as an address of another protocol is.
  }
  throw new LixraceError("options/invalid", `"${url}" is no server address. Give one like http://localhost:2567.`);
}
