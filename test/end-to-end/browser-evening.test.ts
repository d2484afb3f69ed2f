import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { LixraceClient, TICKS_PER_SECOND } from "../../client-sdk/sdk/index.js";
import { systemClock } from "../../server/index.js";
import { quickRace } from "../client-sdk/web/quick-race.js";
import { enterAs, press, roomLink, say, sees, verdict } from "../client-sdk/web/visit.js";
import { describeInBrowser, launchBrowser, openPage } from "../support/browser.js";
import { CLUSTER_NEEDS, canRunCluster, startCluster } from "../support/cluster.js";
import { startDelayProxy } from "../support/delay-proxy.js";
import { describeNeeding } from "../support/reference.js";
import { PHONES } from "../support/screens.js";
import { serveInProcess } from "../support/served.js";
import { startTestServer, until } from "../support/server.js";

interface Service {
  readonly url: string;
  /** `kill -9` for the process that has the room. */
  crash(roomId: string): Promise<unknown>;
  /** For how long a phone is gone, beyond the time after which the room stops showing it. */
  absence(): Promise<unknown>;
}

describeInBrowser("an evening with one link", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  const seats = (page: Page) =>
    page
      .getByLabel("Players")
      .locator(".team")
      .evaluateAll((teams) =>
        teams.map((team) => {
          const [color, name, wins] = [".mark", "bdi", ".wins"].map((part) => team.querySelector(part));
          const host = team.querySelector("[aria-label=Host]") ? " host" : "";
          return `${color?.ariaLabel} ${name?.textContent}${host} ${Number.parseInt(wins?.textContent ?? "0", 10)}`;
        }),
      );

  async function playRound(pages: Page[]) {
    await sees(pages[0], "This match counts");
    for (const page of pages) await press(page, "Ready");
    const verdicts = await Promise.all(pages.map(verdict));
    expect(verdicts[1]).toBe(verdicts[0]);
    await pages[0].locator(".rating-shift").nth(1).waitFor();
    return { verdict: verdicts[0], shifts: await pages[0].locator(".rating-shift").allTextContents() };
  }

  async function playEvening({ url, crash, absence }: Service) {
    const { api } = new LixraceClient(url);
    const line = await startDelayProxy(Number(new URL(url).port));
    onTestFinished(() => line.close());
    const ada = await openPage(browser, line.url, { ...PHONES.upright, reducedMotion: "reduce" });
    onTestFinished(() => ada.context().close());
    await ada.getByLabel("Your name").fill("Ada");
    await press(ada, /Private room/);
    await press(ada, "Change map");
    await ada
      .getByLabel("Open a map file")
      .setInputFiles({ name: "quick.txt", mimeType: "text/plain", buffer: Buffer.from(quickRace()) });
    await press(ada, "Use this map");
    const link = await roomLink(ada);
    const code = link.slice(-6);
    const bob = await openPage(browser, `${url}/#/room/${code}`);
    onTestFinished(() => bob.context().close());
    await enterAs(bob, "Bob");
    await press(ada, "Purple");
    await press(bob, "Green");
    await say(bob, "good luck");
    await until(async () => `${await seats(ada)}` === "Green Bob 0,Purple Ada host 0", 50);

    const first = await playRound([ada, bob]);
    await press(bob, "Rematch");
    await sees(ada, "Round 2");
    const series = (...rounds: { verdict: string | null }[]) => {
      const wins = (name: string) => rounds.filter((round) => round.verdict === `${name} wins!`).length;
      expect(wins("Ada") + wins("Bob")).toBe(rounds.length);
      return [`Green Bob ${wins("Bob")}`, `Purple Ada host ${wins("Ada")}`];
    };
    const showsSeats = (page: Page, rows: string[]) =>
      expect.poll(() => seats(page), { timeout: 90_000 }).toEqual(rows);
    await showsSeats(ada, series(first));

    await crash((await api.roomByCode(code)).roomId);
    await bob.reload();
    await showsSeats(bob, series(first));
    await sees(bob, "good luck");
    await sees(bob, "Last round");
    await bob.getByText("Away").waitFor({ state: "detached" });

    line.state.refusing = true;
    line.cut();
    await sees(ada, "Reconnecting");
    await Promise.all([absence(), until(async () => (await seats(bob)).length === 1, 100)]);
    line.state.refusing = false;
    await showsSeats(bob, series(first));

    const second = await playRound([ada, bob]);
    await press(ada, "Rematch");
    await sees(bob, "Round 3");
    for (const page of [ada, bob]) await showsSeats(page, series(first, second));
    expect(await roomLink(ada)).toBe(link);

    const board = await api.leaderboard();
    expect(board.map(({ ratedMatches }) => ratedMatches)).toEqual([2, 2]);
    const stored = await Promise.all(board.map(({ id }) => api.ratingHistory(id)));
    for (const [round, { shifts }] of [first, second].entries()) {
      const ratings = stored.map((points) => Math.round(points[round].rating));
      expect(shifts.map((shift) => Number.parseInt(shift, 10)).sort()).toEqual(ratings.sort());
    }
    await bob.evaluate("location.hash = '#/ratings'");
    await expect
      .poll(() => bob.getByLabel("Leaderboard").locator(".rating").allTextContents(), { timeout: 60_000 })
      .toEqual(board.map(({ rating }) => `${Math.round(rating)}?`));
  }

  test("two rounds keep their link, colors, series and ratings through a kill -9 and a minute offline", async () => {
    const data = mkdtempSync(join(tmpdir(), "lixrace-evening-"));
    onTestFinished(() => rmSync(data, { recursive: true, force: true }));
    const doomed = await serveInProcess(["--data", data, "--countdown-ticks", "0"]);
    onTestFinished(() => void doomed.kill());
    const clock = systemClock(12);
    await playEvening({
      url: doomed.url,
      async crash() {
        await doomed.kill();
        const port = Number(new URL(doomed.url).port);
        const server = await startTestServer({ data, port, clock, countdownTicks: 0, idleSeconds: 86_400 });
        onTestFinished(server.close);
      },
      absence() {
        const end = clock.now() + 60 * TICKS_PER_SECOND;
        return until(() => clock.now() > end, 100);
      },
    });
  }, 240_000);

  describeNeeding(canRunCluster, CLUSTER_NEEDS, "in a cluster", () => {
    test("the same holds when the other process takes the group over", async () => {
      const cluster = await startCluster({ LIXRACE_COUNTDOWN_TICKS: "0" });
      onTestFinished(cluster.remove);
      await playEvening({
        url: cluster.proxy.url,
        crash: (roomId) => cluster.servers[cluster.ownerOf(roomId)].kill(),
        absence: () => new Promise((resolve) => setTimeout(resolve, 60_000)),
      });
    }, 400_000);
  });
});
