import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@colyseus/sdk";
import { vi } from "vitest";
import { type ServerOptions, startServer } from "../../server/index.js";

/** A listening server with a data folder of its own. One at a time in a test file: the matchmaker is global. */
export async function startTestServer(options: ServerOptions = {}) {
  const data = options.data ?? mkdtempSync(join(tmpdir(), "lixrace-test-"));
  // A busy test machine must not make the server refuse rooms.
  const server = await startServer({ port: 0, logLevel: "silent", busyLatenessMs: 0, ...options, data });
  const close = async () => {
    await server.close();
    if (!options.data) rmSync(data, { recursive: true, force: true });
  };
  return { ...server, data, close };
}

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;

/** Waits for a condition, however slow the machine is. */
export function until<T>(condition: () => T | Promise<T>, interval = 5) {
  return vi.waitUntil(condition, { timeout: 90_000, interval });
}

/** A client that uses `@colyseus/sdk` alone, and keeps every message that it gets. */
export async function plainClient(
  url: string,
  method: "create" | "joinById" | "joinOrCreate" | "join",
  target: string,
  options: object = {},
) {
  const room = await new Client(url)[method](target, options);
  room.reconnection.enabled = false;
  // biome-ignore lint/suspicious/noExplicitAny: a plain client has no types for the messages
  const messages: Record<string, any[]> = {};
  const got = (type: string) => {
    messages[type] ??= [];
    return messages[type];
  };
  room.onMessage("*", (type, payload) => got(`${type}`).push(payload));
  const closed = new Promise<number>((resolve) => room.onLeave(resolve));
  /** Sends a message and returns the next one of the type that answers it. */
  const ask = async (type: string, payload: unknown, answer: string) => {
    const before = got(answer).length;
    room.send(type, payload);
    await until(() => got(answer).length > before, 1);
    return got(answer)[before];
  };
  await until(() => got("seat").length + got("rooms").length > 0, 1);
  return { room, got, ask, closed, token: got("seat")[0]?.token as string };
}

export type PlainClient = Awaited<ReturnType<typeof plainClient>>;
