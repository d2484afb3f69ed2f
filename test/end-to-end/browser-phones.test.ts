import { join } from "node:path";
import type { CDPSession, Page } from "playwright-core";
import { expect, test } from "vitest";
import { AdminClient, LixraceClient, PLAYER_COLORS } from "../../client-sdk/sdk/index.js";
import { SKILLS } from "../../shared/index.js";
import { kept } from "../client-sdk/web/quick-race.js";
import { lixOnScreen, readStage, stageReady, stageTick } from "../client-sdk/web/stage/play.js";
import { enterAs, open, press, sees, useSite, verdict } from "../client-sdk/web/visit.js";
import { describeInBrowser } from "../support/browser.js";
import { expectAccessible, layoutFaults, PHONES } from "../support/screens.js";
import { until } from "../support/server.js";

const ADMIN_TOKEN = "a token for this test";
const MAP_SHARE_MIN = 0.6;
const SIZES = {
  desktop: { width: 1280, height: 720 },
  sideways: PHONES.sideways.viewport,
  upright: PHONES.upright.viewport,
};
/** A folder. If it is set, a picture of each screen at each size goes there. */
const SHOTS = process.env.LIXRACE_SCREENSHOTS;

const sessions = new WeakMap<Page, CDPSession>();

async function devTools(page: Page) {
  if (!sessions.has(page)) sessions.set(page, await page.context().newCDPSession(page));
  return sessions.get(page)!;
}

/** Gives the page a desktop's size and a mouse, and then turns the phone both ways. It is left upright. */
async function expectTidyAtEachSize(page: Page, screen: string, check?: (where: string) => Promise<void>) {
  for (const [size, viewport] of Object.entries(SIZES)) {
    const [where, isPhone] = [`${screen}, ${size}`, size !== "desktop"];
    await (await devTools(page)).send("Emulation.setTouchEmulationEnabled", { enabled: isPhone });
    await page.setViewportSize(viewport);
    await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    expect(await page.evaluate("matchMedia('(pointer: coarse)').matches"), where).toBe(isPhone);
    if (SHOTS) await page.screenshot({ path: join(SHOTS, `${screen}-${size}.png`) });
    expect.soft(await layoutFaults(page), where).toEqual([]);
    if (isPhone) expect.soft(await page.locator("[data-cap]").count(), `keys in ${where}`).toBe(0);
    await check?.(where);
  }
}

/** All is tidy, every score and both lines of the clock show, and the map has its share. */
async function expectFits(page: Page, screen: string, colors: number) {
  await stageReady(page);
  await until(async () => (await page.locator(".score-points").count()) === colors, 50);
  await expectTidyAtEachSize(page, screen, async (where) => {
    const { height } = (await page.getByLabel("The course").boundingBox())!;
    expect.soft(height / page.viewportSize()!.height, where).toBeGreaterThanOrEqual(MAP_SHARE_MIN);
    expect.soft(await page.locator(".score-points:visible, .race-clock > :visible").count(), where).toBe(colors + 2);
  });
}

describeInBrowser("courses on a phone", () => {
  const site = useSite(() => ({ adminToken: ADMIN_TOKEN, idleSeconds: 86_400 }));

  /** A phone joins a room of this many colors and a spectator, and all get ready. */
  async function race(map: string, colors: number) {
    const client = () => new LixraceClient(site.server.url);
    const host = await kept(client().create({ map, name: "Bartholomew the Magnificent III", simulate: false }));
    const enter = (options) => kept(client().join(host.state.code, { simulate: false, ...options }));
    const page = await site.visit(`#/room/${host.state.code}`, PHONES.upright);
    await enterAs(page, "Wilhelmina Featherstonehaugh");
    await page.getByRole("button", { name: "Ready" }).waitFor();
    const rivals = [host];
    for (let rival = 2; rival < colors; rival++) rivals.push(await enter({ name: `Rival ${rival}` }));
    await enter({ name: "Onlooker", spectator: true });
    for (const rival of rivals) rival.ready();
    await press(page, "Ready");
    return { page, host };
  }

  test("a match of eight colors fits for a player and a spectator, shows a notice, and its replay fits", async () => {
    const { page: player, host } = await race("lixrace/first-steps", 8);
    await sees(player, "tap a lix");
    await expectFits(player, "match", 8);
    await expectAccessible(player);
    await press(player, "Menu");
    await sees(player, "1 watching");
    expect(await layoutFaults(player)).toEqual([]);
    await press(player, "Sound off");
    await new AdminClient(site.server.url, ADMIN_TOKEN).sendNotice("The server restarts in five minutes.");
    await sees(player, "restarts in five minutes");
    if (SHOTS) await player.screenshot({ path: join(SHOTS, "notice-upright.png") });
    await player.close();

    const page = await site.visit(`#/room/${host.state.code}`, PHONES.upright);
    await enterAs(page, "Late");
    await press(page, "Follow Blue");
    await page.getByRole("button", { name: "Follow Blue", pressed: true }).waitFor();
    await expectFits(page, "spectator", 8);

    host.end();
    await verdict(page);
    await page.getByRole("link", { name: "Watch the replay" }).click();
    await press(page, "Pause");
    await page.getByLabel("Position").fill("0");
    await page.getByRole("main").getByText("The host ended this match early.").waitFor();
    host.rematch();
    await sees(page, "The next lobby is waiting for you.");
    await expectFits(page, "replay", 8);
    await expectAccessible(page);
    for (const { viewport } of Object.values(PHONES)) {
      await page.setViewportSize(viewport);
      expect((await page.getByLabel("Position").boundingBox())!.width).toBeGreaterThan(200);
    }
    await page.getByRole("link", { name: "To the lobby" }).click();
    await sees(page, "Round 2");
  }, 300_000);

  test("a party race fits", async () => {
    const { page, host } = await race("lixrace/dungeon-crawl", 2);
    await sees(page, "tap a tile");
    await expectFits(page, "party", 2);
    await expectAccessible(page);
    host.end();
  });

  test("practice and a time trial fit, and a finger picks each lix out of a crowd", async () => {
    const page = await site.visit("#/practice/lixrace/first-steps", PHONES.upright);
    await press(page, "Pause");
    for (const _ of Array(6)) await press(page, "Ahead 5 seconds");
    await until(async () => (await stageTick(page)) > 450, 20);
    await press(page, /^Climber/);
    const touch = async (type: "touchStart" | "touchMove" | "touchEnd", ...touchPoints: { x: number; y: number }[]) =>
      (await devTools(page)).send("Input.dispatchTouchEvent", { type, touchPoints });
    const picked = () => readStage(page, ({ scene }) => scene.controls.pick?.number);
    const everyone = await lixOnScreen(page);
    const near = (lix) => everyone.filter(({ clientX }) => Math.abs(clientX - lix.clientX) < 30);
    const [middle] = everyone.toSorted((a, b) => near(b).length - near(a).length);
    const [x, y] = [middle.clientX, middle.clientY];
    await touch("touchStart", { x, y });
    await until(async () => (await picked()) !== undefined, 20);
    const reached = new Set<number>();
    for (let slid = -72; slid <= 120; slid += 12) {
      await touch("touchMove", { x: x + slid, y });
      await page.evaluate("new Promise(requestAnimationFrame)");
      reached.add(await picked());
    }
    expect(near(middle).length).toBeGreaterThan(2);
    expect([...reached]).toEqual(expect.arrayContaining(near(middle).map(({ number }) => number)));
    if (SHOTS) await page.screenshot({ path: join(SHOTS, "crowd-upright.png") });
    const last = await picked();
    await touch("touchEnd");
    const climbers = await until(async () => {
      const found = (await lixOnScreen(page)).filter(({ canClimb }) => canClimb);
      return found.length > 0 && found;
    }, 20);
    expect(climbers).toMatchObject([{ number: last }]);

    await press(page, "Hint");
    await sees(page, "Give the marked lix");
    await expectFits(page, "practice", 1);
    await expectAccessible(page);
    await press(page, "Menu");
    await press(page, "Time trial");
    await press(page, "Start");
    await sees(page, "tap a lix");
    await expectFits(page, "trial", 1);
  });

  test("a playtest of any number of colors fits, and so do the skills, which move", async () => {
    const page = await site.visit("#/playtest/lixrace/tug-of-war", PHONES.upright);
    for (let colors = 2; colors <= PLAYER_COLORS.length; colors++) {
      await press(page, "Menu");
      await page.getByLabel("Number of colors").selectOption(`${colors} colors`);
      await page.keyboard.press("Escape");
      await press(page, "Pause");
      await expectFits(page, `playtest-${colors}`, colors);
    }
    await expectAccessible(page);

    await open(page, "#/skills");
    const walker = page.getByRole("img", { name: "The walker at work" });
    const picture = () => walker.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    const still = await picture();
    expect(await page.getByRole("img", { name: "at work" }).count()).toBe(SKILLS.length);
    await expectTidyAtEachSize(page, "skills");
    await expectAccessible(page);
    await press(page, "Play");
    await until(async () => (await picture()) !== still, 50);
  });
});
