import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { AdminClient } from "../../client-sdk/sdk/index.js";
import { kept, namedClient, playOut, quickRace } from "../client-sdk/web/quick-race.js";
import { enterAs, press, say, sees, useSite } from "../client-sdk/web/visit.js";
import { describeInBrowser } from "../support/browser.js";
import { expectAccessible, expectTidy, PHONES } from "../support/screens.js";

const ADMIN_TOKEN = "the admin token of this test";
const MARKUP = "<img src=x onerror=alert(1)>";

async function signIn(page: Page, token: string) {
  await page.getByLabel("Admin token").fill(token);
  await press(page, "Sign in");
}

const openTab = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Admin" }).getByRole("link", { name }).click();
const confirm = (page: Page, name: string) =>
  page.getByRole("dialog").getByRole("button", { name, exact: true }).click();

describeInBrowser("the admin page", () => {
  const site = useSite(() => ({ adminToken: ADMIN_TOKEN }));

  test("bans a reported player, who is out at once and kept out until the ban is lifted", async () => {
    site.expectComplaints(/status of 40[13]/);
    const host = await kept((await namedClient(site.server.url, "Ann")).client.create({ private: true }));
    const troll = await site.visit(`#/room/${host.state.code}`);
    await enterAs(troll, "Troll");
    await sees(troll, "Ready");
    await say(troll, MARKUP);
    await host.until(() => host.chatLines.length === 1);
    const [trollSeat] = [...host.state.players].find(([, { name }]) => name === "Troll")!;
    await host.request("report", { player: trollSeat, reason: MARKUP });

    const page = await site.visit("#/admin");
    await signIn(page, "a guess");
    await page.getByRole("alert").first().waitFor();
    await signIn(page, ADMIN_TOKEN);
    await page
      .getByRole("list", { name: `Room ${host.state.code}` })
      .getByText("Troll")
      .waitFor();
    await openTab(page, "Reports");
    await page.getByText("The chat, 1 line").click();
    expect(await page.getByText(MARKUP).count()).toBe(2);
    await press(page, "Ban");
    await page.getByLabel("Reason").fill("Insults");
    await confirm(page, "Ban");

    await sees(troll, "You are banned");
    await host.until(() => host.state.players.size === 1);
    await troll.reload();
    await troll.getByRole("button", { name: /^(Join|Take my seat back)$/ }).click();
    await sees(troll, /banned from this server until .*Insults/);
    expect(host.state.players.size).toBe(1);

    await openTab(page, "Players");
    await press(page, "Lift");
    await sees(page, "None is in force.");
    await troll.reload();
    await troll.getByRole("button", { name: /^(Join|Take my seat back)$/ }).click();
    await host.until(() => host.state.players.size === 2);
    await openTab(page, "Audit");
    await sees(page, "lift ban");
    await sees(page, "reason: Insults");
  });

  test("fits a phone on every tab, and asks before it removes something", async () => {
    const { client } = await namedClient(site.server.url, "W".repeat(20));
    const map = await client.api.uploadMap({ name: "solo.txt", file: btoa(quickRace("Alone", 1)) });
    await playOut(map.id, [client]);
    const seat = await kept(client.create());
    const page = await site.visit("#/admin", PHONES.upright);
    await signIn(page, ADMIN_TOKEN);
    for (const tab of ["Rooms", "Reports", "Players", "Matches", "Uploads", "Audit", "Records"]) {
      await openTab(page, tab);
      await page.locator(`[aria-current]:text("${tab}")`).waitFor();
      await page.locator(".admin-list, .empty").first().waitFor();
      await expectTidy(page);
      await expectAccessible(page);
    }
    await press(page, "Remove");
    await confirm(page, "Remove");
    await sees(page, "No record was found.");

    const notice = new Promise((resolve) => seat.on("notice", resolve));
    await press(page, "Send a notice");
    await page.getByLabel("For everyone").fill("Back soon");
    await expectTidy(page);
    await confirm(page, "Send");
    expect(await notice).toBe("Back soon");
    await sees(page, "The notice has gone out.");
    const actions = await new AdminClient(site.server.url, ADMIN_TOKEN).audit({ limit: 2 });
    expect(actions.map(({ action }) => action)).toEqual(["notice", "remove record"]);
  });
});
