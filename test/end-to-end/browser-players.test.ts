import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { LixraceClient } from "../../client-sdk/sdk/index.js";
import { systemClock } from "../../server/index.js";
import { namedClient, playOut, quickRace } from "../client-sdk/web/quick-race.js";
import { drop, findMap, open, press, sees, signedIn, useSite, verdict } from "../client-sdk/web/visit.js";
import { describeInBrowser } from "../support/browser.js";
import { until } from "../support/server.js";

const ownName = (page: Page) =>
  page
    .getByTitle("Your page")
    .textContent()
    .then((name) => name!.trim());
const playsAs = (page: Page, name: string) => until(async () => (await ownName(page)) === name, 50);

describeInBrowser("players and their lists in the browser", () => {
  const maps = mkdtempSync(join(tmpdir(), "lixrace-maps-"));
  const site = useSite(() => ({ maps, clock: systemClock(10), countdownTicks: 0 }));
  afterAll(() => rmSync(maps, { recursive: true }));

  async function offer(path: string, title: string) {
    mkdirSync(dirname(join(maps, path)), { recursive: true });
    writeFileSync(join(maps, `${path}.txt`), quickRace(title, 1));
    const { api } = new LixraceClient(site.server.url);
    return until(async () => (await api.maps({ q: path })).find((map) => map.title === title), 100);
  }

  test("a given name that arrives late is replaced by what is typed next", async () => {
    // A page of the same origin that asks for no identity.
    site.expectComplaints(/favicon/);
    const page = await site.visit("healthz");
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    await page.route("**/api/identity", (route) => released.then(() => route.continue()));
    await page.goto(site.server.url);
    const field = page.getByLabel("Your name");
    await field.focus();
    expect(await field.inputValue()).toBe("");
    release();
    await until(() => field.inputValue(), 50);
    await page.keyboard.type("Ada");
    expect(await field.inputValue()).toBe("Ada");
  });

  test("one player is linked to a second device, recovered by a key, signed out and deleted", async () => {
    site.expectComplaints(/status of 40[014]/);
    const { id: map } = await offer("solo", "Solo");
    const desk = await site.visit();
    await until(async () => /^\w+ \w+/.test(await desk.getByLabel("Your name").inputValue()), 50);
    await desk.getByLabel("Your name").fill("\u200b\u2800");
    await desk.keyboard.press("Enter");
    await sees(desk, "a character that can be seen");
    await desk.getByLabel("Your name").fill("Ada");
    await press(desk, /Time trial/);
    await findMap(desk, map);
    await press(desk, "Start");
    await verdict(desk);
    await desk.getByRole("region", { name: "Standings" }).getByRole("button", { name: "Leave" }).click();
    await open(desk, "#/account");
    await press(desk, "Link a device");
    const link = `#/link/${await desk.getByLabel("Link code").textContent()}`;
    await press(desk, "Close");

    const phone = await site.visit(link);
    await press(phone, "Link it");
    await playsAs(phone, "Ada");
    await phone.getByLabel("Best times").getByText("Solo").waitFor();
    await open(phone, link);
    await press(phone, "Link it");
    await press(phone, "Switch");
    await phone.getByRole("alert").waitFor();

    await press(desk, "Make a key");
    await press(desk, "Close");
    await press(desk, "Sign out other devices");
    await press(desk, "Sign them out");
    const key = await desk.getByLabel("Key to keep").inputValue();
    await open(phone, "#/account");
    await phone.reload();
    await until(async () => !["You", "Ada"].includes(await ownName(phone)), 50);
    await phone.getByLabel("Code or recovery key").fill(` ${key} `);
    await press(phone, "Sign in");
    await playsAs(phone, "Ada");

    await open(phone, "#/account");
    await press(phone, "Delete this player");
    await press(phone, "Delete");
    await until(async () => (await ownName(phone)) !== "Ada", 50);
    await open(phone, "#/history");
    await sees(phone, "A former player");
  });

  test("the map browser knows what was solved and uploaded, and the records tell versions apart", async () => {
    const [first] = await Promise.all(["1", "2"].map((number) => offer(`pack/easy/${number}`, `Puzzle ${number}`)));
    const { client } = await namedClient(site.server.url, "Bea");
    await client.api.uploadMap({ name: "mine.txt", file: btoa(quickRace("Homemade")) });
    await offer("cafe", "Zoë’s Café");
    await playOut(first.id, [client]);
    const page = await site.visit("#/maps", await signedIn(client));
    await press(page, /Your uploads/);
    await sees(page, "Homemade");
    await press(page, "All maps");
    await page.getByLabel("Search the maps").fill("zoe's cafe");
    await page.getByText("1 map", { exact: true }).waitFor();
    await sees(page, "Zoë’s Café");
    await page.getByLabel("Search the maps").fill("");
    for (const folder of [/This server's/, /^pack/, /^easy 1 of 2 solved/]) await press(page, folder);
    await page
      .locator(".map-card", { hasText: "Puzzle 1" })
      .getByText(/0:0\d\.\d\d/)
      .waitFor();
    await press(page, "Next puzzle");
    await page.getByRole("dialog", { name: "Puzzle 2" }).waitFor();

    const edited = await offer("pack/easy/1", "Puzzle 1, harder");
    await playOut(edited.id, [client]);
    await open(page, `#/records/${first.id}`);
    const board = (hash: string) => page.locator(".record-grid section", { hasText: hash.slice(0, 6) });
    await board(first.hash).getByText("Older version").waitFor();
    expect(await board(first.hash).getByRole("button").count()).toBe(0);
    await board(edited.hash).getByRole("button", { name: "Beat it" }).click();
    await page.getByRole("region", { name: "Map" }).getByText("Puzzle 1, harder").waitFor();

    await press(page, "Start");
    await verdict(page);
    const steps = await page.evaluate("history.length");
    await press(page, "Try again");
    await page.getByRole("region", { name: "Standings" }).waitFor({ state: "detached" });
    expect(await page.evaluate("history.length")).toBe(steps);
  });

  test("a dropped folder with a README is one map, a bare replay is a replay, and neither costs a seat", async () => {
    const desk = mkdtempSync(join(tmpdir(), "lixrace-desk-"));
    onTestFinished(() => rmSync(desk, { recursive: true }));
    const level = `${quickRace("From the Desk", 1)}:me/slab: 200 40\n`;
    const [map, replay, tile] = ["mine.txt", "run.txt", "slab.png"].map((name) => join(desk, name));
    writeFileSync(map, level);
    writeFileSync(join(desk, "README.txt"), "My first map.\n");
    copyFileSync("maps/images/lixrace/meadow/beam.png", tile);
    const page = await site.visit();
    await press(page, /Private room/);
    await sees(page, "A race needs two colors");
    await drop(page, [desk]);
    await press(page, "Use this map");
    await page.getByRole("region", { name: "Map" }).getByText("From the Desk").waitFor();

    writeFileSync(replay, `! 70 0 ASSIGN=DIGGER 1\n${level}`);
    await drop(page, [replay, tile]);
    await page.getByLabel("Position").waitFor();
    await press(page, "Back to the room");
    await page.getByRole("region", { name: "Map" }).getByText("From the Desk").waitFor();
  });

  test("the history keeps its button after a failure, and Back finds its tab, pages and place", async () => {
    site.expectComplaints(/ERR_FAILED/);
    const { id: map } = await offer("often", "Often");
    const { client } = await namedClient(site.server.url, "Cal");
    await Promise.all([1, 2, 3, 4, 5, 6].map(() => playOut(map, [client], { private: true })));
    const page = await site.visit("#/history", await signedIn(client));
    let isDown = false;
    await page.route(/api\/matches\?/, (route) =>
      isDown ? route.abort() : route.continue({ url: `${route.request().url()}&limit=3` }),
    );
    await page.getByLabel("Yours").check();
    const rows = page.getByLabel("Matches").getByRole("listitem").filter({ hasText: "Often" });
    await rows.nth(2).waitFor();
    isDown = true;
    await press(page, "Show older matches");
    await page.getByRole("alert").waitFor();
    isDown = false;
    await press(page, "Show older matches");
    await rows.nth(5).getByRole("link", { name: "Watch" }).scrollIntoViewIfNeeded();
    const place = await page.evaluate("scrollY");
    await rows.nth(5).getByRole("link", { name: "Watch" }).click();
    await page.getByLabel("Position").waitFor();
    await page.goBack();
    await rows.nth(5).waitFor();
    expect(place).toBeGreaterThan(0);
    expect(await page.evaluate("scrollY")).toBe(place);
    await rows.nth(5).getByRole("button", { name: "Play again" }).click();
    await press(page, "Time trial");
    await page.getByRole("button", { name: "Start" }).waitFor();
  });
});

describeInBrowser("a site with a login of its own", () => {
  const site = useSite(() => ({
    authenticate({ headers }) {
      const [, user] = /user=(\w+)/.exec(headers.cookie ?? "") ?? [];
      return user ? { id: user, name: `Member ${user}` } : undefined;
    },
  }));

  test("decides who plays, and under what name", async () => {
    site.expectComplaints(/status of 401/);
    const page = await site.visit();
    await page.getByLabel("Play").locator(".notice").waitFor();
    await page.context().addCookies([{ name: "user", value: "dee", url: site.server.url }]);
    await page.reload();
    await sees(page, "You play as Member dee");
    await open(page, "#/account");
    await sees(page, "this site's login");
    await open(page, "#/");
    await press(page, /Private room/);
    await page.getByLabel("Players").getByText("Member dee").waitFor();
  });
});
