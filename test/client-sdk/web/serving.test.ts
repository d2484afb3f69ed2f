import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import express from "express";
import { expect, onTestFinished, test } from "vitest";
import { webRoutes } from "../../../server/http/web.js";

async function serve(files: Record<string, string>) {
  // A package may well be installed below a hidden folder, such as ~/.npm.
  const folder = mkdtempSync(join(tmpdir(), ".lixrace-web-"));
  mkdirSync(join(folder, "assets"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const server = express().use(webRoutes(folder)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });
  return (path: string) => fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`);
}

test("the page has a strict policy that plain HTTP can keep, and is never stale", async () => {
  const { headers } = await (await serve({ "index.html": "<title>lixrace</title>" }))("/");
  expect(headers.get("content-security-policy")).toContain("default-src 'self'");
  expect(headers.get("content-security-policy")).not.toMatch(/unsafe|upgrade-insecure|data:|https:/);
  expect(headers.get("strict-transport-security")).toBeNull();
  expect(headers.get("cache-control")).toBe("no-cache");
});

test("an asset is compressed and immutable", async () => {
  const get = await serve({ "assets/index-abc.js": "void 0;\n".repeat(1000) });
  const { headers } = await get("/assets/index-abc.js");
  expect(headers.get("content-encoding")).toMatch(/^(gzip|br)$/);
  expect(headers.get("cache-control")).toContain("immutable");
  expect((await get("/assets/index-old.js")).status).toBe(404);
});

test("without a build, the page says how to make one", async () => {
  const response = await (await serve({}))("/");
  expect(response.status).toBe(503);
  expect(await response.text()).toContain("npm run build");
});
