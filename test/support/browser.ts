import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, firefox, type Page } from "playwright-core";
import { describeNeeding } from "./reference.js";

/** Reaches loopback, but is no secure context: there a page is as a friend on a LAN finds it. */
export const LAN_HOST = "game-night.test";

function findProgram(...names: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find((path) => existsSync(path));
}

const executablePath =
  process.env.LIXRACE_CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome", "google-chrome-stable");
const firefoxPath = process.env.LIXRACE_FIREFOX ?? findProgram("firefox-esr");

export const hasBrowser = executablePath !== undefined;

export function describeInBrowser(name: string, suite: () => void) {
  describeNeeding(hasBrowser, "Chromium on the PATH, or its path in LIXRACE_CHROMIUM", name, suite);
}

export function launchBrowser() {
  const args = [
    `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`,
    "--no-proxy-server",
    "--disable-gpu",
    "--mute-audio",
  ];
  return chromium.launch({ executablePath, args });
}

export function describeInFirefox(name: string, suite: () => void) {
  describeNeeding(firefoxPath !== undefined, "firefox-esr on the PATH, or its path in LIXRACE_FIREFOX", name, suite);
}

/**
 * This channel drives a stock Firefox through WebDriver BiDi. The default wants Playwright's own patched build.
 * From 1.65 on, Playwright sends `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 does not know.
 */
export function launchFirefox() {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: firefoxPath,
    firefoxUserPrefs: { "network.proxy.type": 0 },
  });
}

const complaints = new WeakMap<Page, string[]>();

/** A page with storage of its own, as another person would have. `page.context().close()` ends it. */
export async function openPage(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 960, height: 600 }, ...options });
  context.setDefaultTimeout(60_000);
  const heard: string[] = [];
  const checkOrigin = (address: string) => {
    if (new URL(address).host !== new URL(url).host) heard.push(`left the origin: ${address}`);
  };
  context.on("console", (message) => {
    if (message.type() === "error") heard.push(`${message.text()} ${message.location().url}`);
  });
  context.on("weberror", (error) => heard.push(`${error.error().stack}`));
  context.on("request", (request) => checkOrigin(request.url()));
  context.on("page", (opened) => {
    complaints.set(opened, heard);
    opened.on("websocket", (socket) => checkOrigin(socket.url()));
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** Console errors, among them violations of the content security policy, exceptions, and requests to other origins. */
export function complaintsOf(page: Page) {
  return complaints.get(page) ?? [];
}
