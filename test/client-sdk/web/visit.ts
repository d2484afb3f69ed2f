import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import type { LixraceClient } from "../../../client-sdk/sdk/index.js";
import { type ServerOptions, systemClock } from "../../../server/index.js";
import { complaintsOf, launchBrowser, openPage } from "../../support/browser.js";
import { startTestServer, type TestServer } from "../../support/server.js";

/** A server and a browser for one suite. After each test its pages are closed, and must have had no complaint. */
export function useSite(options: () => ServerOptions = () => ({})) {
  let server: TestServer;
  let browser: Browser;
  let pages: Page[] = [];
  let expected: RegExp | undefined;

  beforeAll(async () => {
    const settings = { clock: systemClock(2), countdownTicks: 15, ...options() };
    [server, browser] = await Promise.all([startTestServer(settings), launchBrowser()]);
  });
  afterEach(async () => {
    const complaints = pages.flatMap(complaintsOf).filter((complaint) => !expected?.test(complaint));
    await Promise.all(pages.map((page) => page.context().close()));
    pages = [];
    expected = undefined;
    expect(complaints).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), server?.close()]));

  return {
    get server() {
      return server;
    },
    /** Opens an address, or a hash of the server's page, as a new person. */
    async visit(address = "", contextOptions: BrowserContextOptions = {}) {
      // Without the home page's parade, a busy machine has more time for the rest.
      const calm = { reducedMotion: "reduce", ...contextOptions } as const;
      const page = await openPage(browser, new URL(address, server.url).href, calm);
      pages.push(page);
      return page;
    },
    /** Chromium logs every refused request as an error, also one that this test brings about on purpose. */
    expectComplaints(pattern: RegExp) {
      expected = pattern;
    },
  };
}

export function press(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true }).click();
}

export function sees(page: Page, text: string | RegExp) {
  return page.getByText(text).first().waitFor();
}

/** Opens a map's dialog from the map browser. */
export async function findMap(page: Page, words: string) {
  await page.getByLabel("Search the maps").fill(words);
  await page.locator(`.map-card[title*="${words}"]`).first().click();
}

/** Drags files or folders from the disk onto the page. */
export async function drop(page: Page, files: string[]) {
  const input = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await input.send("Input.dispatchDragEvent", { type, x: 30, y: 300, data });
  }
}

export function roomLink(page: Page) {
  return page.getByLabel("Link to this room").inputValue();
}

/** Joins from the page that a room's link leads to, by keys alone. */
export async function enterAs(page: Page, name: string) {
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
}

export async function say(page: Page, text: string) {
  await page.evaluate("document.activeElement.blur()");
  await page.keyboard.press("Enter");
  await page.keyboard.insertText(text);
  await page.keyboard.press("Enter");
}

/** The headline of the standings, once they show. */
export function verdict(page: Page) {
  return page.getByRole("region", { name: "Standings" }).getByRole("heading").textContent({ timeout: 100_000 });
}

/** Goes to another screen, as by a link. */
export function open(page: Page, hash: string) {
  return page.evaluate((to) => location.assign(to), hash);
}

/** Options for a browser that is the same player as an SDK's client. */
export async function signedIn(client: LixraceClient): Promise<BrowserContextOptions> {
  const { baseUrl } = client.api;
  const identity = { name: `lixrace identity ${baseUrl}`, value: JSON.stringify(await client.identity()) };
  return { storageState: { cookies: [], origins: [{ origin: new URL(baseUrl).origin, localStorage: [identity] }] } };
}
