import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { LixraceClient, type Match } from "../../client-sdk/sdk/index.js";
import { stageReady } from "../client-sdk/web/stage/play.js";
import { enterAs, press, roomLink, say, sees, useSite, verdict } from "../client-sdk/web/visit.js";
import { describeInBrowser } from "../support/browser.js";
import { startDelayProxy } from "../support/delay-proxy.js";
import { until } from "../support/server.js";

const PUBLIC_URL = "https://race.example.org/lix";
const MARKUP = "<img src=x onerror=alert(1)>";

describeInBrowser("rooms in the browser", () => {
  const site = useSite(() => ({ publicUrl: PUBLIC_URL }));
  const client = () => new LixraceClient(site.server.url);

  async function kept(opening: Promise<Match>) {
    const match = await opening;
    onTestFinished(() => match.leave());
    return match;
  }

  test("the first page is under 400 KB, and says how to get Lix's maps", async () => {
    const page = await site.visit();
    await sees(page, "--lix LixD");
    await sees(page, "All quiet");
    expect(await page.getByLabel("The command that fetches").inputValue()).toBe(
      "git clone --depth 1 https://github.com/SimonN/LixD",
    );
    const sizes = await page.evaluate(async () => {
      await document.fonts.ready;
      return performance.getEntries().map((entry) => (entry as PerformanceResourceTiming).transferSize ?? 0);
    });
    const bytes = sizes.reduce((sum, size) => sum + size);
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThan(400_000);
  });

  test("the page works behind a path prefix", async () => {
    const strays: string[] = [];
    const proxy = createServer((incoming, outgoing) => {
      const { url = "", method, headers } = incoming;
      if (!url.startsWith("/games/lix/")) strays.push(url);
      const onward = request(site.server.url + url.replace("/games/lix", ""), { method, headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
      );
      incoming.pipe(onward);
    }).listen(0, "127.0.0.1");
    await once(proxy, "listening");
    onTestFinished(() => void proxy.close());
    const { port } = proxy.address() as AddressInfo;
    await stageReady(await site.visit(`http://127.0.0.1:${port}/games/lix/#/playtest/lixrace/first-steps`));
    expect(strays).toEqual([]);
  });

  test("markup in names, chat and titles stays text, from the list of rooms to the history", async () => {
    const file = readFileSync("maps/first-steps.txt", "utf8").replace("First Steps", MARKUP);
    const map = await client().api.uploadMap({ name: "markup.txt", file: btoa(file) });
    const host = await kept(client().create({ name: MARKUP, map: map.id }));
    host.chat(MARKUP);
    const page = await site.visit();
    const showsAsText = async (times: number) => {
      await until(async () => (await page.locator("#app").textContent())!.split(MARKUP).length > times, 50);
      expect(await page.locator("img[src=x], #app script").count()).toBe(0);
    };
    await showsAsText(2);
    await page.getByLabel("Your name").fill("<script>alert(1)</script>");
    await press(page, "Join");
    expect(await roomLink(page)).toBe(`${PUBLIC_URL}/#/room/${host.state.code}`);
    expect(await page.getByText("Friends cannot reach").count()).toBe(0);
    await say(page, MARKUP);
    await showsAsText(5);
    await press(page, "Ready");
    host.ready();
    await host.until(() => host.phase === "running");
    host.end();
    await verdict(page);
    await showsAsText(5);
    await page.evaluate("location.hash = '#/history'");
    await sees(page, "You are still in room");
    await showsAsText(2);
  });

  test("the host's controls reach the room, and a lone host is offered bots", async () => {
    const page = await site.visit();
    await page.clock.install();
    await press(page, /Quick match/);
    const code = (await roomLink(page)).slice(-6);
    const friend = await kept(client().join(code, { name: "Cy" }));
    const seen = () => [...friend.state.players.values()];
    await press(page, "Handicap");
    await page.getByLabel("Score").selectOption("1/2");
    await press(page, "Set handicap");
    await friend.until(() => seen()[0].handicap.score === "1/2");
    await sees(page, "1/2 score");
    await press(page, "Move Cy to the spectators");
    await friend.until(() => friend.me?.spectator === true);
    await press(page, "Remove Cy");
    await press(page, "Remove");
    await until(() => friend.connection === "closed");

    await page.clock.fastForward(10_000);
    await page.getByLabel("Race bots instead").getByRole("button", { name: "Hard" }).click();
    await sees(page, "Pick a skill");
    const watcher = await kept(client().join(code, { spectator: true }));
    expect([...watcher.state.players.values()].map(({ botLevel }) => botLevel)).toContain("hard");
    await sees(page, "1 watching");
    await press(page, "End match");
    await press(page, "End it");
    await watcher.finished();
  });

  test("a seat comes back after a dropped connection and after a closed tab, while a latecomer watches", async () => {
    site.expectComplaints(/net::ERR_|WebSocket connection/);
    const proxy = await startDelayProxy(site.server.port);
    onTestFinished(() => proxy.close());
    const host = await kept(client().create({ name: "Host", private: true }));
    const link = `#/room/${host.state.code}`;
    const page = await site.visit(`${proxy.url}/${link}`);
    await enterAs(page, "Dee");
    await press(page, "Ready");
    host.ready();
    await stageReady(page);
    const people = () => [...host.state.players.values()].map(({ name, connected }) => `${name} ${connected}`);

    proxy.state.refusing = true;
    proxy.cut();
    await sees(page, "Reconnecting");
    proxy.state.refusing = false;
    await page.getByText("Reconnecting").waitFor({ state: "detached" });

    const tab = await page.context().newPage();
    await page.close();
    await host.until(() => people().includes("Dee false"));
    await tab.goto(proxy.url);
    await press(tab, "Rejoin");
    await stageReady(tab);
    await host.until(() => people().join() === "Host true,Dee true");
    expect(await tab.getByLabel("Scores").locator(".own").textContent()).toContain("Dee");

    const late = await site.visit(link);
    await sees(late, "A match is on");
    await enterAs(late, "Eve");
    await stageReady(late);
    expect(await late.getByLabel("Scores").getByRole("listitem").count()).toBe(2);
    expect(await late.getByLabel("Scores").locator(".own").count()).toBe(0);

    await press(tab, "Leave");
    await tab.getByRole("dialog").getByRole("button", { name: "Leave" }).click();
    await sees(late, "nuked");
  });
});
