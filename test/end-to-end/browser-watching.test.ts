import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { LixraceClient } from "../../client-sdk/sdk/index.js";
import { exactTime } from "../../client-sdk/web/words.js";
import { playOut, quickRace } from "../client-sdk/web/quick-race.js";
import { assignByMouse, lixOnScreen, readStage, stageReady, stageTick } from "../client-sdk/web/stage/play.js";
import { findMap, open, press, sees, useSite, verdict } from "../client-sdk/web/visit.js";
import { describeInBrowser } from "../support/browser.js";
import { until } from "../support/server.js";

const FIRST_STEPS = readFileSync("maps/first-steps.txt", "utf8");

const reachesTick = (page: Page, tick: number) => until(async () => (await stageTick(page)) === tick, 20);
const checksum = (page: Page) => readStage(page, ({ frame }) => frame.course.checksum());

async function pause(page: Page) {
  await stageReady(page);
  await page.keyboard.press("KeyP");
  await page.keyboard.press("Home");
}

describeInBrowser("replays, time trials, practice and playtests in the browser", () => {
  const folder = mkdtempSync(join(tmpdir(), "lixrace-maps-"));
  const site = useSite(() => ({ maps: folder }));
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each([
    { file: "first-steps.txt", firstTick: 45 },
    { file: "overland-sprint.json", firstTick: 0 },
  ])("the replay $file opens from its file, steps, seeks and plays to its end", async ({ file, firstTick }) => {
    const page = await site.visit("#/history");
    await page.getByLabel("Open a replay file").setInputFiles(join("maps/solutions", file));
    await pause(page);
    await reachesTick(page, firstTick);
    for (const key of ["KeyL", "KeyL", "Period", "Period", "Comma"]) await page.keyboard.press(key);
    await reachesTick(page, firstTick + 151);
    const forward = await checksum(page);
    await page.getByLabel("Position").fill(`${firstTick + 20}`);
    await reachesTick(page, firstTick + 20);
    await page.getByLabel("Position").fill(`${firstTick + 151}`);
    await reachesTick(page, firstTick + 151);
    expect(await checksum(page)).toBe(forward);
    for (const _ of [2, 4, 8]) await page.keyboard.press("BracketRight");
    await sees(page, "8×");
    await press(page, "Play");
    await sees(page, /Solved in 0:\d\d\.\d\d/);
  });

  test("a downloaded replay plays the level inside it, and says that its tiles differ", async () => {
    const [map, tile] = [join(folder, "passing.txt"), join(folder, "images/me/slab.png")];
    mkdirSync(dirname(tile), { recursive: true });
    copyFileSync("maps/images/lixrace/meadow/beam.png", tile);
    writeFileSync(map, `${quickRace("As It Was")}:me/slab: 200 20\n`);
    const client = new LixraceClient(site.server.url);
    const titled = (q: string) => until(async () => (await client.api.maps({ q })).length > 0, 100);
    await titled("As It Was");
    const { matchId } = await playOut("local/passing", [client]);
    const replay = await (await fetch(client.api.replayUrl(matchId))).text();
    writeFileSync(map, quickRace("As It Is"));
    await titled("As It Is");

    // As from another server: this one would play the version that it has stored, tiles and all.
    const foreign = replay.replace(/(?<=lixrace map )\w+/, (hash) => "0".repeat(hash.length));
    const page = await site.visit("#/history");
    await page.getByLabel("Open a replay file").setInputFiles([
      { name: "run.txt", mimeType: "text/plain", buffer: Buffer.from(foreign) },
      { name: "slab.png", mimeType: "image/png", buffer: readFileSync("maps/images/lixrace/meadow/block.png") },
    ]);
    await page.getByText("The tiles differ from those played").click();
    await sees(page, "may end otherwise");
    await page.getByRole("heading", { name: "Replay of As It Was" }).waitFor({ state: "attached" });
  });

  test("a time trial keeps its record and ghost through Start over and an outage, and has a replay", async () => {
    site.expectComplaints(/status of 503/);
    // A short way, and more lix than it needs, so that the trial does not end by itself.
    const level = FIRST_STEPS.replace("exit.G: 608 192", "exit.G: 160 128").replace("#INITIAL 10", "#INITIAL 90");
    writeFileSync(join(folder, "stroll.txt"), level);
    const client = new LixraceClient(site.server.url);
    const page = await site.visit();
    await until(async () => (await client.api.maps({ q: "stroll" })).length > 0, 100);
    await page.getByLabel("Your name").fill("Ada");
    await press(page, /Time trial/);
    await findMap(page, "local/stroll");
    await press(page, "Start");
    await sees(page, "Finish and save the time");
    const steps = await page.evaluate("history.length");
    await press(page, "Start over");
    await until(() => readStage(page, (loop) => loop?.frame?.ghost !== undefined), 20);
    await sees(page, /Record 0:\d\d/);
    expect(await page.evaluate("history.length")).toBe(steps);

    await page.route("**/api/records*", (route) => route.fulfill({ status: 503 }));
    await press(page, /Finish and save the time/);
    const time = (await verdict(page))!;
    await sees(page, "The records cannot be fetched just now.");
    await page.unrouteAll();
    await sees(page, "Level with the record");
    expect(await client.api.records({ map: "local/stroll" })).toMatchObject([{ name: "Ada" }]);

    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download it").click()]);
    expect(readFileSync(await download.path(), "utf8")).toMatch(/^\+PLAYER 0 \w+ Ada/m);
    const link = await page.getByRole("link", { name: "Watch the replay" }).getAttribute("href");
    const viewer = await site.visit(link!);
    await stageReady(viewer);
    for (const _ of Array(6)) await viewer.keyboard.press("KeyL");
    await sees(viewer, time.replace("Solved in ", ""));
  });

  test("practice rewinds, outlasts a reload and takes hints, and its solution is kept but is no record", async () => {
    const { api } = new LixraceClient(site.server.url);
    const page = await site.visit("#/practice/lixrace/first-steps");
    const firstJob = async () => (await lixOnScreen(page))[0].activity;
    await pause(page);
    await press(page, "Ahead 5 seconds");
    await reachesTick(page, 120);
    await assignByMouse(page, "digger", 0);
    await press(page, "Back one tick");
    await sees(page, "1 later move will be played.");
    await reachesTick(page, 120);
    expect(await firstJob()).toBe("walker");
    await page.reload();
    await stageReady(page);
    expect([await stageTick(page), await firstJob()]).toEqual([121, "digger"]);
    await press(page, "Back one tick");
    await reachesTick(page, 120);
    await press(page, "Take back");
    await press(page, "Ahead one tick");
    await reachesTick(page, 121);
    expect(await firstJob()).toBe("walker");

    await press(page, "Hint");
    await sees(page, /Give the marked lix the \w+/);
    await until(() => readStage(page, ({ frame }) => frame.advice), 20);
    const before = await checksum(page);
    await press(page, "Do it");
    await until(async () => (await checksum(page)) !== before, 20);
    await press(page, "Undo");
    await until(async () => (await checksum(page)) === before, 20);
    await press(page, "Hint");
    await press(page, "Show all");
    for (const _ of Array(20)) await page.keyboard.press("KeyL");
    const solved = (await page.getByRole("heading", { name: /^Solved in/ }).textContent())!;
    const link = await page.getByRole("link", { name: "Replay" }).getAttribute("href");
    const stored = await api.match(link!.split("/").at(-1)!);
    expect(stored).toMatchObject({ practice: true, map: { id: "lixrace/first-steps" } });
    expect(solved).toBe(`Solved in ${exactTime(stored.solvedTick!)}`);
    expect(await api.records({ map: "lixrace/first-steps" })).toEqual([]);
    await open(page, "#/maps");
    await page.locator('.map-card[title*="lixrace/first-steps"]').getByLabel("Solved").waitFor();
  });

  test("a playtest shows the solver's run of a world", async () => {
    const page = await site.visit("#/playtest/lixrace/overland-sprint");
    await pause(page);
    await press(page, "Solver's run");
    await page.getByRole("button", { name: "Pause" }).waitFor();
    for (const _ of Array(20)) await page.keyboard.press("KeyL");
    await sees(page, "Red wins!");
  });

  test("a playtest switches colors, rewinds, and restarts on the file's newest version", async () => {
    site.expectComplaints(/status of 422/);
    const file = join(folder, "draft.txt");
    const { api } = new LixraceClient(site.server.url);
    const save = async (text: string, isSeen: () => Promise<unknown[]>) => {
      writeFileSync(file, text);
      await until(async () => (await isSeen()).length > 0, 100);
    };
    await save(FIRST_STEPS, () => api.maps({ q: "draft" }));
    const before = await api.matches();
    const page = await site.visit("#/playtest/local/draft");
    const diggers = () =>
      readStage(page, ({ frame }) => {
        const course = frame?.course;
        const digger = course?.map.skillNames.indexOf("digger");
        return course?.race.setup.teams.map((_: unknown, team: number) => course.skillsLeft(team, digger)).join();
      });
    const hasDiggers = (counts: string) => until(async () => (await diggers()) === counts, 20);
    await stageReady(page);
    await page.getByLabel("Number of colors").selectOption("3 colors");
    await hasDiggers("10,10,10");
    await pause(page);
    for (const key of ["Digit3", "KeyL", "KeyL"]) await page.keyboard.press(key);
    await reachesTick(page, 150);
    await assignByMouse(page, "digger");
    await hasDiggers("10,10,9");
    for (const key of ["KeyJ", "KeyL", "Period"]) await page.keyboard.press(key);
    await reachesTick(page, 152);
    expect(await diggers()).toBe("10,10,10");

    await save(`${FIRST_STEPS}:nowhere/tile: 0 0\n`, () => api.mapReports());
    await page.keyboard.press("KeyU");
    await sees(page, /nowhere\/tile/);
    await save(FIRST_STEPS.replace("#DIGGER 10", "#DIGGER 4"), () => api.maps({ q: "draft" }));
    await page.keyboard.press("KeyU");
    await hasDiggers("4,4,4");
    expect(await api.matches()).toEqual(before);
  });

  test("a dropped map gets the checker's report, and plays once its tile comes along", async () => {
    site.expectComplaints(/status of 422/);
    const desk = mkdtempSync(join(folder, ".desk-"));
    const [map, tile] = [join(desk, "mine.txt"), join(desk, "slab.png")];
    writeFileSync(map, `${FIRST_STEPS}:me/stones/slab: 300 40\n`);
    copyFileSync("maps/images/lixrace/meadow/beam.png", tile);
    const page = await site.visit("#/maps");
    const input = await page.context().newCDPSession(page);
    const drop = async (files: string[]) => {
      const data = { items: [], files, dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"] as const) {
        await input.send("Input.dispatchDragEvent", { type, x: 30, y: 300, data });
      }
    };
    await sees(page, "Six Ways");
    await drop([map]);
    await sees(page, /me\/stones\/slab/);
    await press(page, "Close");
    await drop([map, tile]);
    await press(page, "Playtest");
    await stageReady(page);

    writeFileSync(map, readFileSync(map, "utf8").replace("First Steps", "Second Thoughts"));
    await page.keyboard.press("KeyU");
    await sees(page, "Second Thoughts");

    await page.reload();
    await sees(page, "Drop the file again to play your edits.");
    await sees(page, "Second Thoughts");
    writeFileSync(map, readFileSync(map, "utf8").replace("Second Thoughts", "Third Time"));
    await drop([map, tile]);
    await sees(page, "Third Time");
  });
});
