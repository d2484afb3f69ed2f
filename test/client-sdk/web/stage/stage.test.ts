import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { describeInBrowser } from "../../../support/browser.js";
import { until } from "../../../support/server.js";
import { press, useSite } from "../visit.js";
import { lixOnScreen, readStage, stageReady } from "./play.js";

const row = (tile, y, pitch) => Array.from({ length: 320 / pitch }, (_, i) => `:lixrace/${tile}: ${i * pitch} ${y}`);
/** A torus with a floor to dig through, and steel below. The hatch is just before the seam. */
const LEVEL = [
  ...["#SIZE_X 320", "#SIZE_Y 224", "#TORUS_X 1", "#BACKGROUND_BLUE 99", "#INITIAL 2", "#SPAWN_INTERVAL 8"],
  ...["#DIGGER 5", "#BUILDER 5", ":lixrace/meadow/hatch.H: 272 64", ":lixrace/meadow/exit.G: 128 0"],
  ...row("meadow/block", 128, 16),
  ...row("steel/2x2.S", 192, 32),
];

const nextFrame = (page: Page) => page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");

/** Has the stage show the level after these of red's assignments, standing still, and keep what it is given. */
async function showAt(page: Page, tick: number, assignments: [tick: number, lix: number, skill: string][] = []) {
  await readStage(
    page,
    (loop, { tick, assignments }) => {
      const { map, race } = loop.frame.course;
      const world = map.start(race.setup.lineup);
      while (world.race.tick < tick) {
        const due = assignments.filter(([at]) => at === world.race.tick + 1);
        world.step(due.map(([tick, lix, skill]) => ({ tick, player: 0, action: { type: "assign", lix, skill } })));
      }
      loop.given = [];
      loop.source = () => ({ course: () => world, color: "red", act: (action) => loop.given.push(action) });
    },
    { tick, assignments },
  );
  await nextFrame(page);
}

/** Sorts the canvas's pixels by what the rules say is there, leaving out those near a lix or a gadget. */
function surveyScreen(page: Page) {
  return readStage(page, ({ canvas, camera, frame: { course } }) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const { terrain } = course;
    const crowd = course.allLix();
    const survey = { wrong: 0, dug: 0, built: 0 };
    for (let y = 0; y < terrain.height; y++) {
      for (let x = 0; x < terrain.width; x++) {
        const isNearLix = crowd.some(
          (lix) => Math.abs(((lix.x - x + 480) % 320) - 160) < 26 && Math.abs(lix.y - 10 - y) < 18,
        );
        if (isNearLix || y < 56 || (y < 106 && x >= 272)) continue;
        const at = camera.toScreen({ x: x + 0.5, y: y + 0.5 });
        const [red, green, blue] = data.subarray(4 * (Math.floor(at.y) * canvas.width + Math.floor(at.x)));
        const [isAir, isBuilt] = [terrain.at(x, y) === 0, terrain.builderAt(x, y) >= 0];
        if (isAir !== (red === 0 && green === 0 && blue === 99)) survey.wrong++;
        else if (isBuilt) survey[red > 180 && red > green + 90 ? "built" : "wrong"]++;
        else if (isAir && course.map.terrain.at(x, y) !== 0) survey.dug++;
      }
    }
    return survey;
  });
}

describeInBrowser("the stage", () => {
  const maps = mkdtempSync(join(tmpdir(), "lixrace-stage-"));
  writeFileSync(join(maps, "yard.txt"), LEVEL.join("\n"));
  afterAll(() => rmSync(maps, { recursive: true }));
  const site = useSite(() => ({ maps }));
  const openYard = async () => {
    const page = await site.visit("#/playtest/local/yard");
    await stageReady(page);
    await page.keyboard.press("KeyP");
    return page;
  };

  test("the land on screen is the world's terrain after digging, building and a rollback", async () => {
    const page = await openYard();
    await showAt(page, 330, [
      [76, 0, "digger"],
      [80, 1, "builder"],
    ]);
    const worked = await surveyScreen(page);
    expect(worked.wrong).toBe(0);
    expect(worked.dug).toBeGreaterThan(200);
    expect(worked.built).toBeGreaterThan(200);

    await showAt(page, 330, [[100, 0, "digger"]]);
    expect(await surveyScreen(page)).toEqual({ wrong: 0, dug: 18 * 16, built: 0 });
    await showAt(page, 10);
    expect(await surveyScreen(page)).toEqual({ wrong: 0, dug: 0, built: 0 });
  });

  test("a changed key is remembered and gives its skill by a click, and a nuke takes two presses", async () => {
    const page = await openYard();
    await page.keyboard.press("F1");
    await press(page, "Builder A");
    await page.keyboard.press("KeyY");
    await page.reload();
    await stageReady(page);
    await showAt(page, 100);
    await page.keyboard.press("KeyW");
    await page.keyboard.press("KeyY");
    const [, lix] = await lixOnScreen(page);
    await page.mouse.click(lix.clientX, lix.clientY);
    const given = () => readStage(page, (loop) => loop.given);
    const builder = { type: "assign", lix: 1, skill: "builder", facing: "right" };
    await page.keyboard.press("Backspace");
    expect(await given()).toEqual([builder]);
    // On a busy machine the first press may have lapsed.
    await until(async () => {
      await page.keyboard.press("Backspace");
      return (await given()).length > 1;
    });
    expect(await given()).toEqual([builder, { type: "nuke" }]);
  });

  test("the view moves by drag, edge, keys, wheel, trackpad and minimap, and Tab traps nobody", async () => {
    const page = await openYard();
    await showAt(page, 10);
    const view = () => readStage(page, ({ camera }) => ({ x: camera.center.x, zoom: camera.zoom }));
    const minimap = await page.getByLabel("Minimap").boundingBox();
    await page.mouse.click(minimap.x + minimap.width / 2, minimap.y + 20);
    const first = await view();
    expect(Math.abs(first.x - 160)).toBeLessThan(4);

    await page.mouse.move(400, 200);
    await page.mouse.down();
    await page.mouse.move(340, 200);
    await page.mouse.up();
    expect((await view()).x).toBeCloseTo(first.x + 60 / first.zoom);
    await page.mouse.wheel(0, -120);
    await until(async () => (await view()).zoom > first.zoom);

    const pushes = [
      () => page.mouse.wheel(30, 0),
      () => page.mouse.move(2, 200),
      () => page.keyboard.down("ArrowRight"),
    ];
    for (const push of pushes) {
      await page.mouse.move(400, 200);
      const { x } = await view();
      await push();
      await until(async () => (await view()).x !== x);
    }
    await page.keyboard.up("ArrowRight");

    const focused = () => page.evaluate("document.activeElement.ariaLabel");
    await page.keyboard.press("Tab");
    await page.getByRole("button", { name: "Safe height of a fall", pressed: true }).waitFor();
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    expect(await focused()).toBe("Jumper, 0 left");
  });
});
