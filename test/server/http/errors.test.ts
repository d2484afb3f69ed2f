import { once } from "node:events";
import type { AddressInfo } from "node:net";
import express from "express";
import { pino } from "pino";
import { afterAll, expect, test } from "vitest";
import { answerErrors } from "../../../server/http/errors.js";

const log: string[] = [];
const server = express()
  .post("/", express.json({ limit: 20 }), () => {
    throw new Error("cannot open /srv/secret");
  })
  .use(answerErrors(pino({}, { write: (line) => log.push(line) })))
  .listen(0, "127.0.0.1");
await once(server, "listening");
afterAll(() => void server.close());

test.each([
  { body: "{", status: 400, code: "http/bad-json", logged: false },
  { body: `"${"x".repeat(20)}"`, status: 413, code: "http/too-large", logged: false },
  { body: "{}", status: 500, code: "http/failed", logged: true },
])("$code is JSON, and only the log has the details", async ({ body, status, code, logged }) => {
  log.length = 0;
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=hush`;
  const response = await fetch(url, { method: "POST", body, headers: { "content-type": "application/json" } });
  expect(response.status).toBe(status);
  expect(await response.json()).toEqual({ code, message: expect.not.stringContaining("secret") });
  expect(log.join().includes("/srv/secret")).toBe(logged);
  expect(log.join()).not.toContain("hush");
});
