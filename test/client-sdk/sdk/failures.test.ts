import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { AdminClient, LixraceClient, LixraceError, StoredValue } from "../../../client-sdk/sdk/index.js";

/** Something other than lixrace, at the address that a client is given. */
async function serve(answer: RequestListener) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const answering =
  (status: number, type: string, body: string): RequestListener =>
  (_, response) =>
    void response.writeHead(status, { "content-type": type }).end(body);

async function failureOf(call: Promise<unknown>) {
  const error = await call.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(LixraceError);
  return error as LixraceError;
}

test.each<{ what: string; answer: RequestListener }>([
  { what: "a page with status 200", answer: answering(200, "text/html", "<h1>Log in to the hotel's network</h1>") },
  { what: "a proxy's error page", answer: answering(502, "text/html", "<h1>Bad Gateway</h1>") },
  { what: "another API's error", answer: answering(404, "application/json", "null") },
  { what: "a socket that closes", answer: (request) => request.destroy() },
  {
    what: "half an answer",
    answer: (_, response) => response.writeHead(200, { "content-length": 100 }).write("{", () => response.destroy()),
  },
])("$what is link/unreachable, whatever was asked", async ({ answer }) => {
  const url = await serve(answer);
  const client = new LixraceClient(url);
  const calls = [
    client.api.info(),
    client.api.map("half a pair \ud800"),
    client.api.routes("abc"),
    client.api.loadMap({ kind: "lix", hash: "abc" }),
    client.api.openReplay(new Blob(["x"])),
    client.account.profile(),
    client.create({ anonymous: true }),
    client.join("ABCDEF"),
    new AdminClient(url, "token").closeRoom("ABCDEF"),
  ];
  for (const error of await Promise.all(calls.map(failureOf))) {
    expect([error.code, error.retry]).toEqual(["link/unreachable", true]);
  }
});

test("bytes that are no map are map/unreadable, and JSON that is no seat is link/unreachable", async () => {
  const client = new LixraceClient(await serve(answering(200, "application/json", "null")), { anonymous: true });
  for (const kind of ["lix", "party", "chess"]) {
    expect(await failureOf(client.api.loadMap({ kind, hash: kind }))).toMatchObject({ code: "map/unreadable" });
  }
  expect(await failureOf(client.create())).toMatchObject({ code: "link/unreachable" });
});

test.each([
  { code: "server/full", message: "server/full: No.", retry: true },
  { code: "map/unknown", message: "No.", retry: false },
  { code: "later/code", message: "No.", retry: false },
])("the refusal $code keeps its words, and retry is $retry", async ({ code, message, retry }) => {
  const url = await serve(answering(400, "application/json", JSON.stringify({ code, message })));
  const error = await failureOf(new LixraceClient(url).create());
  expect([error.code, error.message, error.retry]).toEqual([code, "No.", retry]);
});

test("an address or a header that cannot be used is options/invalid", async () => {
  for (const url of ["", "localhost:2567", "ftp://example.org", "http://"]) {
    expect(() => new LixraceClient(url)).toThrow(expect.objectContaining({ code: "options/invalid" }));
  }
  const client = new LixraceClient(await serve(answering(200, "application/json", "{}")), { headers: { a: "b\nc" } });
  expect(await failureOf(client.api.info())).toMatchObject({ code: "options/invalid" });
});

describe("a stored value", () => {
  const isNumber = (stored: unknown) => typeof stored === "number";
  const refuse = () => {
    throw new Error("The quota is used up");
  };

  test.each(["{broken", '"text"', "null"])("reads %s as none", (stored) => {
    const storage = { getItem: () => stored, setItem: refuse, removeItem: refuse };
    expect(new StoredValue("key", isNumber, storage).get()).toBeUndefined();
  });

  test("holds what full storage refuses, and tells of each change", () => {
    const value = new StoredValue<number>("key", isNumber, { getItem: () => "1", setItem: refuse, removeItem: refuse });
    const seen = [value.get()];
    value.watch((now) => seen.push(now));
    value.set(2);
    value.set(undefined);
    expect(seen).toEqual([1, 2, undefined]);
  });
});
