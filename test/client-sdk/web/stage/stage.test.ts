import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { member, partyOf, portal, room, w, wilderness, worldYaml } from "../../../shared/party/support.js";
import { describeInBrowser } from "../../../support/browser.js";
import { until } from "../../../support/server.js";
import { press, sees, useSite } from "../visit.js";
import { clickTile, lixOnScreen, partyOnScreen, readStage, stageReady } from "./play.js";

const row = (tile, y, pitch) => Array.from({ length: 320 / pitch }, (_, i) => `:lixrace/${tile}: ${i * pitch} ${y}`);
/** A torus with a floor to dig through, and steel below. The hatch is just before the seam. */
const LEVEL = [
  ...["#SIZE_X 320", "#SIZE_Y 224", "#TORUS_X 1", "#BACKGROUND_BLUE 99", "#INITIAL 2", "#SPAWN_INTERVAL 8"],
  ...["#DIGGER 5", "#BUILDER 5", ":lixrace/meadow/hatch.H: 272 64", ":lixrace/meadow/exit.G: 128 0"],
  ...row("meadow/block", 128, 16),
  ...row("steel/2x2.S", 192, 32),
];

const WORLD = {
  players: 2,
  overtimeSeconds: 600,
  party: partyOf(member("Ann", { blinks: 1 })),
  places: { w: wilderness("....."), r: room("... ... ...") },
  starts: [w(2)],
  exits: [w(0)],
  portals: [portal(w(3), ["r", 1, 1])],
};

const minimapOf = (page: Page) =>
  page.getByLabel("Minimap").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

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
  writeFileSync(join(maps, "cellar.yaml"), worldYaml(WORLD));
  afterAll(() => rmSync(maps, { recursive: true }));
  const site = useSite(() => ({ maps }));
  const openYard = async () => {
    const page = await site.visit("#/playtest/local/yard");
    await stageReady(page);
    await page.keyboard.press("KeyP");
    return page;
  };

  test("the land on screen and the paused minimap follow digging, building and a rollback", async () => {
    const page = await openYard();
    const blank = await page
      .getByLabel("Minimap")
      .evaluate((canvas) => (canvas.cloneNode() as HTMLCanvasElement).toDataURL());
    await showAt(page, 10);
    const untouched = await minimapOf(page);
    expect(untouched).not.toBe(blank);
    await showAt(page, 330, [
      [76, 0, "digger"],
      [80, 1, "builder"],
    ]);
    const worked = await surveyScreen(page);
    expect(worked.wrong).toBe(0);
    expect(worked.dug).toBeGreaterThan(200);
    expect(worked.built).toBeGreaterThan(200);
    const showsBricks = (minimap: HTMLCanvasElement) => {
      const { data } = minimap.getContext("2d")!.getImageData(0, 0, minimap.width, minimap.height);
      return data.filter((red, at) => at % 4 === 0 && red > 110 && red > data[at + 1] + 60).length > 12;
    };
    await until(() => page.getByLabel("Minimap").evaluate(showsBricks), 50);

    await showAt(page, 330, [[100, 0, "digger"]]);
    expect(await surveyScreen(page)).toEqual({ wrong: 0, dug: 18 * 16, built: 0 });
    await showAt(page, 10);
    expect(await surveyScreen(page)).toEqual({ wrong: 0, dug: 0, built: 0 });
    await until(async () => (await minimapOf(page)) === untouched, 50);

    // A phone's layout has no minimap, so this one is new.
    const desktop = page.viewportSize()!;
    await page.setViewportSize({ width: 600, height: 600 });
    await page.getByLabel("Minimap").waitFor({ state: "detached" });
    await page.setViewportSize(desktop);
    await until(async () => (await minimapOf(page)) === untouched, 50);
  });

  test("a changed key is remembered and gives its skill by a click, and a nuke takes two presses", async () => {
    const page = await openYard();
    await page.keyboard.press("F1");
    await press(page, "Builder A");
    await page.keyboard.press("KeyP");
    await page.reload();
    await stageReady(page);
    // The pause has got the builder's key in exchange, and says so.
    await page.keyboard.press("KeyA");
    await page.getByTitle("Play (A)").waitFor();
    await page.getByLabel("Number of colors").click();
    await page.keyboard.press("Escape");
    await until(() => page.evaluate("document.activeElement.matches('canvas')"), 50);
    await showAt(page, 100);
    await page.keyboard.press("KeyW");
    await page.keyboard.press("KeyP");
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

    // The right button is for aiming, and drags nothing.
    await page.mouse.move(460, 200);
    await page.mouse.down({ button: "right" });
    await page.mouse.move(400, 200);
    await page.getByRole("button", { name: "Invert priority", pressed: true }).waitFor();
    await page.mouse.up({ button: "right" });
    expect(await view()).toEqual(first);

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

  test("Escape calls off a blink, a party that is home follows its rival, and a ghost is on the minimap", async () => {
    const page = await site.visit("#/playtest/local/cellar");
    const reaches = (place: string) => until(async () => (await partyOnScreen(page)).place.name === place, 20);
    await stageReady(page);
    await page.keyboard.press("KeyL");
    await clickTile(page, 3, 0);
    await reaches("r");
    await page.keyboard.press("KeyB");
    await sees(page, "Choose the tile to blink to");
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Blink", pressed: false }).waitFor();
    await clickTile(page, 0, 0);
    const ann = await until(async () => (await partyOnScreen(page)).members.find(({ at }) => at.x + at.y === 0), 20);
    expect(ann.blinks).toBe(1);

    await page.keyboard.press("KeyN");
    await reaches("w");
    await clickTile(page, 0, 0);
    await sees(page, "Orange's party has reached its exit.");
    const withoutGhost = await minimapOf(page);
    await readStage(page, (loop) => {
      const { source, frame } = loop;
      const ghost = frame.course.map.start(frame.course.race.setup.lineup);
      loop.source = () => ({ ...source(), ghost: () => ghost });
    });
    await until(async () => (await minimapOf(page)) !== withoutGhost, 20);
    await press(page, "Follow Red");
    await reaches("r");
  });
});
