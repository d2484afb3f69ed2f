import { expect, onTestFinished, test } from "vitest";
import { startGateway } from "../../client-sdk/gateway/gateway.js";
import { LixraceClient } from "../../client-sdk/sdk/index.js";
import { describeWithLibenet } from "../client-sdk/gateway/libenet.js";
import { connectLix, lanesLevel, lixFiles, steadyClock, TOKEN } from "../client-sdk/gateway/play.js";
import { assignByMouse } from "../client-sdk/web/stage/play.js";
import { enterAs, press, say, sees, useSite, verdict } from "../client-sdk/web/visit.js";
import { describeInBrowser } from "../support/browser.js";
import { scratchFolders } from "../support/map-files.js";
import { until } from "../support/server.js";

const SPEED = 2;
const lixDir = scratchFolders()(lixFiles());

describeWithLibenet("Lix's client", () =>
  describeInBrowser("and a browser", () => {
    const site = useSite(() => ({ lix: lixDir, gatewayToken: TOKEN, clock: steadyClock(SPEED) }));

    test("two stand-ins, one on a bad link, a browser and a bot play two rounds to the stored results", async () => {
      const { url } = site.server;
      const gateway = await startGateway({ url, port: 0, token: TOKEN });
      onTestFinished(gateway.close);
      const sdk = new LixraceClient(url, { anonymous: true });
      const [near, far] = await Promise.all([
        connectLix(gateway.port, lixDir, SPEED, "Near"),
        connectLix(gateway.port, lixDir, SPEED, "Far", {
          color: "blue",
          lateTicks: 60,
          link: { delayMs: 150, loss: 0.1 },
        }),
      ]);
      const code = await near.opens();
      far.enter((await until(() => far.rooms[0])).room);
      await far.arrives();
      near.say("/bot hard green");
      await until(() => near.person("Bot 1"));
      const page = await site.visit(`#/room/${code}`);
      await enterAs(page, "Ada");
      await page.getByLabel("Players").getByText("Far").waitFor();
      await say(page, "hello, Lix");
      await far.hears(/^Ada: hello, Lix$/);
      far.say("hello, browser");
      await sees(page, "hello, browser");

      async function playRound(end: () => Promise<unknown>) {
        await press(page, "Ready");
        const games = await Promise.all([near.starts(), far.starts()]);
        const [, clickedAt] = await Promise.all([
          near.assigns("builder", 0),
          far.assigns("blocker", 2),
          assignByMouse(page, "digger"),
        ]);
        // An input that reaches a client after its own game has ended is lost to it (NET50).
        await until(() => games[1].inputs.some(({ action }) => action.skill === "blocker"));
        await end();
        const [stored] = await Promise.all([near.finishes(games[0], sdk), far.finishes(games[1], sdk)]);
        const inputsOf = (name: string) => {
          const { number } = stored.lineup.players.find((player) => player.name === name);
          return stored.inputs.filter(({ player }) => player === number);
        };
        expect(["Near", "Far", "Ada"].map((name) => inputsOf(name)[0].action.skill)).toEqual([
          "builder",
          "blocker",
          "digger",
        ]);
        expect(inputsOf("Far")[0].tick).toBeGreaterThan(clickedAt + 30);
        expect(games[0].world.checksum()).toBe(games[1].world.checksum());
        const winners = stored.standings.filter(({ rank }) => rank === 1);
        const { name } = stored.players.find(({ color }) => color === winners[0].color);
        expect(await verdict(page)).toMatch(winners.length === 1 ? name : /tie|draw/i);
        expect(stored.standings[0].points).toBeGreaterThan(0);
        return stored;
      }
      const scored = (color: string) =>
        until(() => {
          const { race } = near.game.world;
          return race.points(race.setup.teams.findIndex((team) => team.color === color)) > 0;
        });

      const first = await playRound(async () => {
        await scored("red");
        near.click({ type: "nuke" });
      });
      near.chooseLevel(`${lanesLevel("Lanes Again")}#SPAWN_INTERVAL 19\n`);
      await Promise.all([near.hasLevel("Lanes Again"), far.hasLevel("Lanes Again"), sees(page, "Lanes Again")]);
      const second = await playRound(async () => {
        await scored("blue");
        far.click({ type: "nuke" });
      });
      expect([first, second].map(({ map, ending, players }) => [map.title, ending, players.length])).toEqual([
        ["Lanes", "played", 4],
        ["Lanes Again", "played", 4],
      ]);
      expect(await (await fetch(sdk.api.replayUrl(second.matchId))).text()).toContain("ASSIGN=BLOCKER 2");
    });
  }),
);
