import type { Page } from "playwright-core";
import { vi } from "vitest";
import { defaultBindings, LIX_KEYS } from "../../../../client-sdk/web/stage/keys.js";
import { TILE } from "../../../../client-sdk/web/stage/party/tile-art.js";
import { SKILLS, type Skill } from "../../../../shared/index.js";

// Plays a stage by real mouse and keys. The canvas's `frameLoop` only tells where things are, and scrolls to them.

const until = <T>(condition: () => Promise<T>) => vi.waitUntil(condition, { timeout: 90_000, interval: 20 });

// biome-ignore lint/suspicious/noExplicitAny: the page's objects have no types here
type InPage = any;

/** Runs `read` in the page. It can use nothing from around it but its argument. */
export function readStage<T, A>(page: Page, read: (loop: InPage, argument: A) => T, argument?: A): Promise<T> {
  const loop = `document.querySelector(".stage-field canvas")?.frameLoop`;
  return page.evaluate(`(${read})(${loop}, ${JSON.stringify(argument)})`);
}

/** Until a frame with a course has been drawn. */
export async function stageReady(page: Page) {
  await until(() => readStage(page, (loop) => loop?.frame?.course !== undefined));
}

export function stageTick(page: Page): Promise<number> {
  return readStage(page, (loop) => loop.frame.course.race.tick);
}

/** The lix of the color that is played or followed. */
export function lixOnScreen(page: Page): Promise<InPage[]> {
  return readStage(page, ({ frame, camera, canvas }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return frame.course.lixOf(frame.team).map((lix: InPage) => {
      const { x, y } = camera.toScreen({ x: lix.x, y: lix.y - 7 });
      return { ...lix, clientX: left + x, clientY: top + y };
    });
  });
}

/** Gives a skill to that lix, or to the first that can take it. Returns the number of the lix that was clicked. */
export async function assignByMouse(page: Page, skill: Skill, lixNumber?: number): Promise<number> {
  await stageReady(page);
  await page.keyboard.press(defaultBindings(LIX_KEYS).get(skill.endsWith("ploder") ? "ploder" : skill)!);
  const usesLeft = () =>
    readStage(page, ({ frame }, index) => frame.course.skillsLeft(frame.team, index), SKILLS.indexOf(skill));
  const before = await usesLeft();
  const clicked = await until(async () => {
    const aimed = await hoverOver(page, skill, lixNumber);
    if (!aimed) return undefined;
    await page.mouse.down();
    await page.mouse.up();
    // The lix may have turned, or walked out from under the mouse. Then the count stays, and this tries again.
    const lastTick = (await stageTick(page)) + 10;
    await until(async () => (await usesLeft()) !== before || (await stageTick(page)) >= lastTick || before < 0);
    return before < 0 || (await usesLeft()) < before ? aimed : undefined;
  });
  return clicked.lix;
}

async function hoverOver(page: Page, skill: Skill, lixNumber: number | undefined) {
  const number = await readStage(
    page,
    ({ frame, camera }, { skill, lixNumber }) => {
      const { course, team } = frame;
      const lix = course
        .lixOf(team)
        .find(
          ({ number }: InPage) => number === (lixNumber ?? number) && course.canAssign(team, { lix: number, skill }),
        );
      if (lix) camera.centerOn(lix);
      return lix?.number;
    },
    { skill, lixNumber },
  );
  const lix = (await lixOnScreen(page)).find((each) => each.number === number);
  if (!lix) return undefined;
  await page.mouse.move(lix.clientX, lix.clientY);
  await page.evaluate("new Promise(requestAnimationFrame)");
  const assignment = await readStage(page, ({ scene }) => scene.controls.aim?.assignment);
  return assignment && assignment.lix === (lixNumber ?? assignment.lix) ? assignment : undefined;
}

/** Clicks a tile of the place that is shown, which makes the party walk there. */
export async function clickTile(page: Page, x: number, y: number) {
  await stageReady(page);
  const at = await readStage(
    page,
    ({ camera, canvas, scene }, middle) => {
      scene.scrolled();
      camera.centerOn(middle);
      const { left, top } = canvas.getBoundingClientRect();
      return { x: left + camera.toScreen(middle).x, y: top + camera.toScreen(middle).y };
    },
    { x: (x + 0.5) * TILE, y: (y + 0.5) * TILE },
  );
  await page.mouse.click(at.x, at.y);
}

/** The `PartySight` that is shown. */
export function partyOnScreen(page: Page): Promise<InPage> {
  return readStage(page, ({ scene }) => scene.shown.sight);
}
