import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { AdminClient, LixraceClient } from "../../client-sdk/sdk/index.js";
import { kept, namedClient, quickRace } from "../client-sdk/web/quick-race.js";
import { stageReady } from "../client-sdk/web/stage/play.js";
import { enterAs, press, roomLink, say, sees, useSite, verdict } from "../client-sdk/web/visit.js";
import { describeInBrowser } from "../support/browser.js";
import { startDelayProxy } from "../support/delay-proxy.js";
import { until } from "../support/server.js";

const PUBLIC_URL = "https://race.example.org/lix";
const ADMIN_TOKEN = "a token for this test";
const MARKUP = "<img src=x onerror=alert(1)>";

describeInBrowser("rooms in the browser", () => {
  const site = useSite(() => ({ publicUrl: PUBLIC_URL, adminToken: ADMIN_TOKEN }));
  const client = () => new LixraceClient(site.server.url);
  const admin = () => new AdminClient(site.server.url, ADMIN_TOKEN);

  test("the first page is under 400 KB, and says how to get Lix's maps", async () => {
    const page = await site.visit();
    await sees(page, "All quiet");
    expect(await page.getByLabel("The command that fetches").inputValue()).toBe("npx lixrace get-lix");
    const sizes = await page.evaluate(async () => {
      await document.fonts.ready;
      return performance.getEntries().map((entry) => (entry as PerformanceResourceTiming).transferSize ?? 0);
    });
    const bytes = sizes.reduce((sum, size) => sum + size);
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThan(400_000);
  });

  test("a browser that lacks what the page needs is told so, with no script", async () => {
    const page = await site.visit("", { javaScriptEnabled: false });
    const message = page.getByText("This browser is too old");
    await message.waitFor({ state: "hidden" });
    // A unit that no browser knows stands for one that an old browser does not.
    await page.route("**/*.css", async (route) => {
      const styles = await (await fetch(route.request().url())).text();
      await route.fulfill({ contentType: "text/css", body: styles.replaceAll("1lh", "1unknown") });
    });
    await page.reload();
    await message.waitFor();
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
    const cy = client();
    const friend = await kept(cy.join(code, { name: "Cy" }));
    const seen = () => [...friend.state.players.values()];
    await press(page, "Handicap");
    await page.getByLabel("Score").selectOption("1/2");
    await press(page, "Set handicap");
    await friend.until(() => seen()[0].handicap.score === "1/2");
    await sees(page, "1/2 score");
    await press(page, "More on Cy");
    await press(page, "Move to the spectators");
    await friend.until(() => friend.me?.spectator === true);
    await press(page, "More on Cy");
    await press(page, "Remove from the room");
    await press(page, "Remove");
    await until(() => friend.connection === "closed");
    await expect(cy.join(code)).rejects.toMatchObject({ code: "seat/kicked" });
    await press(page, "Let back in");
    await page.getByText("Cy was removed").waitFor({ state: "detached" });
    await press(page, "Lock");
    await sees(page, "Locked room");
    await expect(client().join(code)).rejects.toMatchObject({ code: "room/locked" });
    await press(page, "Unlock");
    await sees(page, "Open room");
    await (await cy.join(code)).leave();

    await page.clock.fastForward(10_000);
    await page.getByLabel("Race bots instead").getByRole("button", { name: "Hard" }).click();
    await sees(page, "Pick a skill");
    const watcher = await kept(client().join(code, { spectator: true }));
    expect([...watcher.state.players.values()].map(({ botLevel }) => botLevel)).toContain("hard");
    await sees(page, "1 watching");
    await press(page, "End match");
    await press(page, "End it");
    await sees(page, "The host ended this match early");
  });

  test("the lobby shows how far the bots' search is, for as long as there is a bot", async () => {
    // With its exit in the sky, the search does not end early.
    const file = readFileSync("maps/first-steps.txt", "utf8").replace("exit.G: 608 192", "exit.G: 400 0");
    const map = await client().api.uploadMap({ name: "sky.txt", file: btoa(file) });
    const host = await kept(client().create({ map: map.id, private: true }));
    const page = await site.visit(`#/room/${host.state.code}`);
    await enterAs(page, "Jo");
    await sees(page, "This match counts");
    const search = page.getByRole("progressbar", { name: "The bots look for a way" });
    host.addBot("hard");
    await Promise.all([search.waitFor(), sees(page, "Not rated"), host.until(() => host.state.players.size === 3)]);
    host.kick([...host.state.players].find(([, { bot }]) => bot)![0]);
    await search.waitFor({ state: "detached" });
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

  test("a seat outlasts Back, is given up only when asked, and moves to another tab", async () => {
    const host = await kept(client().create({ name: "Host", private: true }));
    const { code } = host.state;
    const people = () => [...host.state.players.values()].map(({ name, color }) => `${name} ${color}`).join();
    const page = await site.visit();
    await page.getByLabel("Your name").fill("Flo");
    await page.getByLabel("Room code").fill(`${PUBLIC_URL}/#/room/${code}/`);
    await press(page, "Join by code");
    await press(page, "Blue");
    await page.goBack();
    host.ready();
    await sees(page, "The others wait for you");
    await press(page, /Quick match/);
    await sees(page, `Leave room ${code}?`);
    await press(page, "Cancel");
    await press(page, "Back to the room");

    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await press(tab, "Take my seat back");
    await sees(page, "You went on elsewhere");
    await tab.close();
    await press(page, "Play here instead");
    await sees(page, "It starts when you are ready");
    expect(people()).toBe("Host red,Flo blue");

    host.ready(false);
    await sees(page, "Waiting for Host");
    await press(page, "Ready");
    await page.evaluate("location.hash = '#/records'");
    await sees(page, "You are still in room");
    host.ready();
    await stageReady(page);
    await page.evaluate("location.hash = '#/'");
    await page.reload();
    await press(page, /Private room/);
    await sees(page, "Leave your match?");
    await press(page, "Cancel");
    await press(page, "Rejoin");
    await stageReady(page);
    expect(people()).toBe("Host red,Flo blue");
  });

  test("a playlist is played in order, and ends with the table of the evening", async () => {
    const page = await site.visit();
    await page.getByLabel("Your name").fill("Gil");
    await press(page, /Private room/);
    await press(page, "Playlist");
    for (const title of ["Second", "First"]) {
      const file = { name: "quick.txt", mimeType: "text/plain", buffer: Buffer.from(quickRace(title)) };
      await page.getByLabel("Open a map file").setInputFiles(file);
      await press(page, "Use this map");
    }
    await press(page, "Play earlier");
    await press(page, "Play 2 maps");
    const friend = await kept(client().join((await roomLink(page)).slice(-6), { name: "Hal" }));
    for (const title of ["First", "Second"]) {
      if (title === "Second") await press(page, "Next map");
      await page.locator(".playlist [aria-current]").getByText(title).waitFor();
      await friend.until(() => friend.state.map.title === title && friend.connection === "connected");
      friend.ready();
      await press(page, "Ready");
      await verdict(page);
    }
    const table = page.getByRole("table", { name: "The evening" }).locator("tbody tr");
    const { evening } = await friend.finished();
    expect(evening!.map(({ name }) => name).sort()).toEqual(["Gil", "Hal"]);
    expect(await table.allTextContents()).toEqual(
      evening!.map((row) => `${row.rank} ${row.name}${row.wins}${row.points}`),
    );
    const late = await site.visit(`#/room/${friend.state.code}`);
    await sees(late, "A match has just ended");
    await page.getByRole("link", { name: "Watch the replay" }).click();
    await stageReady(page);
    friend.rematch();
    await sees(page, "The next lobby is waiting for you");
    await page.getByRole("link", { name: "To the lobby" }).click();
    await press(page, "Table of the evening");
    expect(await table.count()).toBe(2);
  });

  test("a namesake has a tag, and can be muted and reported; refused chat stays, and a ban is explained", async () => {
    site.expectComplaints(/status of/);
    const troll = await namedClient(site.server.url, "Ivy");
    const host = await kept(troll.client.create({ private: true }));
    const page = await site.visit(`#/room/${host.state.code}`);
    await enterAs(page, "Ivy");
    host.chat("you are slow");
    await press(page, `Ivy #${troll.tag}`);
    await press(page, "Report");
    await page.getByLabel("What happened?").fill("Rude");
    await press(page, "Send the report");
    await sees(page, "Your report has gone");
    expect(JSON.stringify(await admin().reports())).toMatch(/(?=.*Rude)(?=.*you are slow)/);
    await press(page, "More on Ivy");
    await press(page, "Mute for me");
    await page.getByText("you are slow").waitFor({ state: "detached" });

    const player = [...host.state.players.values()].find(({ tag }) => tag !== troll.tag)!.playerId;
    await host.leave();
    await sees(page, "Ivy is the host now");
    await admin().sendNotice("Back in five minutes");
    await sees(page, "Back in five minutes");
    await admin().ban({ player, kind: "mute", minutes: 5, reason: "Hush" });
    await say(page, "but why");
    await page.locator(".toasts .refusal").waitFor();
    await expect.poll(() => page.getByLabel("Say something").inputValue()).toBe("but why");
    await admin().ban({ player, kind: "ban", minutes: 5, reason: "Arguing" });
    await sees(page, "You are banned");
    await press(page, "Back to the start");
    await press(page, /Quick match/);
    await page.getByRole("dialog", { name: "You are banned" }).getByText("Arguing").waitFor();
  });
});
