import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { LixraceClient } from "../../client-sdk/sdk/index.js";
import {
  assignByMouse,
  clickTile,
  partyOnScreen,
  readStage,
  stageReady,
  stageTick,
} from "../client-sdk/web/stage/play.js";
import { enterAs, findMap, press, roomLink, say, sees, useSite, verdict } from "../client-sdk/web/visit.js";
import { describeInBrowser, LAN_HOST } from "../support/browser.js";
import { describeWithReference, hasReference, LIX_DIR } from "../support/reference.js";
import { until } from "../support/server.js";

describeInBrowser("races in the browser", () => {
  const site = useSite(() => (hasReference ? { lix: LIX_DIR } : {}));

  /** The match as the server stored it, by the link to its replay. */
  async function storedMatch(page: Page) {
    const link = await page.getByRole("link", { name: "Watch the replay" }).getAttribute("href");
    return new LixraceClient(site.server.url).api.match(link!.split("/").at(-1)!);
  }

  test("two pages join by link, race by mouse and keys through a reload, and show the same winner", async () => {
    const ada = await site.visit();
    await ada.getByLabel("Your name").fill("Ada");
    await press(ada, /Private room/);
    await sees(ada, "Friends cannot reach this link");
    const bob = await site.visit((await roomLink(ada)).replace("127.0.0.1", LAN_HOST));
    const lacks = "[isSecureContext, typeof crypto.subtle, typeof caches, typeof navigator.clipboard]";
    expect(await bob.evaluate(lacks)).toEqual([false, "undefined", "undefined", "undefined"]);
    await enterAs(bob, "Bob");
    await press(bob, "Copy");
    await sees(bob, "Copied");
    await press(bob, "Blue");
    await ada.getByLabel("Players").getByLabel("Blue").waitFor();
    await press(ada, "Ready");
    await press(bob, "Ready");

    await sees(ada, "Pick a skill");
    await assignByMouse(ada, "runner");
    await sees(ada, "That was the runner. Pick the digger");
    const [hint, field] = await Promise.all(["Hint", "The course"].map((name) => ada.getByLabel(name).boundingBox()));
    expect(hint!.y + hint!.height).toBeLessThanOrEqual(field!.y);
    await assignByMouse(ada, "digger");
    await sees(ada, "Lead them");
    const tickBefore = await stageTick(bob);
    await bob.reload();
    await stageReady(bob);
    expect(await stageTick(bob)).toBeGreaterThan(tickBefore);
    expect(await bob.getByLabel("Scores").locator(".own").textContent()).toContain("Bob");
    await say(bob, "back again");
    await until(async () => (await ada.getByRole("log").textContent())?.includes("Bob back again"), 50);
    await assignByMouse(bob, "climber");

    expect([await verdict(ada), await verdict(bob)]).toEqual(["Bob wins!", "Bob wins!"]);
    const { standings, players } = await storedMatch(ada);
    expect(players.map(({ name, color }) => `${name} ${color}`)).toEqual(["Ada red", "Bob blue"]);
    expect(standings.map(({ color, rank }) => `${rank} ${color}`)).toEqual(["1 blue", "2 red"]);

    await press(ada, "Rematch");
    await sees(bob, "Round 2");
    expect(await bob.getByLabel("Players").getByRole("listitem").last().textContent()).toMatch(/Bob.*1 win/);
  });

  test("a party race against a bot is played to its end", async () => {
    const page = await site.visit("#/maps");
    // With overtime the bot's arrival does not end the race, however slow this machine makes the person.
    const world = readFileSync("maps/overland-sprint.yaml", "utf8")
      .replace("overtimeSeconds: 0", "overtimeSeconds: 600")
      .replace("players: 4", "players: 2");
    const file = { name: "patient.yaml", mimeType: "text/yaml", buffer: Buffer.from(world) };
    await page.getByLabel("Open a map file").setInputFiles(file);
    await press(page, "Race bots");
    await press(page, "Start");
    await stageReady(page);
    const {
      token: start,
      portals,
      exits,
    } = await until(async () => {
      const sight = await partyOnScreen(page);
      return sight.status === "racing" && sight;
    }, 50);
    await page.keyboard.press("ArrowRight");
    await until(async () => (await partyOnScreen(page)).token.x === start.x + 1, 50);
    await clickTile(page, portals[0].x, portals[0].y);
    await until(async () => (await partyOnScreen(page)).token.x > portals[0].x, 50);
    await clickTile(page, exits[0].x, exits[0].y);

    const shown = await verdict(page);
    const { standings, players } = await storedMatch(page);
    expect(players.map(({ bot }) => bot)).toEqual([false, true]);
    expect(standings.find(({ color }) => color === players[0].color)).toMatchObject({ points: 3, rank: 1 });
    expect(shown).toContain(players[0].name);
  });

  describeWithReference("on one of Lix's own maps", () => {
    test("a player who gives one skill loses the race to a hard bot", async () => {
      const page = await site.visit("#/maps");
      await findMap(page, "network/races/geoo/swagland");
      await press(page, /Private room/);
      await page.getByText("Hard", { exact: true }).click();
      await press(page, "Add bot");
      await press(page, "Start");
      await assignByMouse(page, "floater");
      expect(await readStage(page, ({ frame }) => frame.course.map.info.title)).toBe("Swag Land");

      const shown = await verdict(page);
      const { inputs, players, standings } = await storedMatch(page);
      expect(players).toMatchObject([{ bot: false }, { bot: true }]);
      expect(shown).toBe(`${players[1].name} wins!`);
      expect(standings.map(({ color, rank }) => [color, rank])).toEqual([
        [players[1].color, 1],
        [players[0].color, 2],
      ]);
      expect(inputs.filter(({ player }) => player === 0)).toMatchObject([{ action: { skill: "floater" } }]);
    });
  });
});
