import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { AdminClient, PLAYER_COLORS } from "../../client-sdk/sdk/index.js";
import { systemClock } from "../../server/index.js";
import { kept, namedClient, playOut, quickRace } from "../client-sdk/web/quick-race.js";
import { findMap, open, press, roomLink, sees, signedIn, useSite, verdict } from "../client-sdk/web/visit.js";
import { describeInBrowser } from "../support/browser.js";
import { hasReference, LIX_DIR } from "../support/reference.js";
import { expectAccessible, layoutFaults, PHONES } from "../support/screens.js";

const ADMIN_TOKEN = "a token for this test";
const DESKTOP = { width: 1280, height: 720 };
const NAMES = ["Ada", "Wolfgang Amadeus Mozartkugel III", "Bob", "Bob", "مريم", "Sleepy Badger", "Kim", "W".repeat(32)];
/** A folder. If it is set, a picture of each screen at each size goes there. */
const SHOTS = process.env.LIXRACE_SCREENSHOTS;

describeInBrowser("every screen but the field", () => {
  const site = useSite(() => ({
    clock: systemClock(10),
    countdownTicks: 0,
    idleSeconds: 86_400,
    adminToken: ADMIN_TOKEN,
    lixPort: 22_934,
    ...(hasReference && SHOTS && { lix: LIX_DIR }),
  }));

  /** Turns the phone both ways, and then gives the page a desktop's size and a mouse. */
  async function inspect(page: Page, screen: string) {
    const devTools = await page.context().newCDPSession(page);
    for (const [size, viewport] of Object.entries({
      upright: PHONES.upright.viewport,
      sideways: PHONES.sideways.viewport,
      desktop: DESKTOP,
    })) {
      await devTools.send("Emulation.setTouchEmulationEnabled", { enabled: viewport !== DESKTOP });
      await page.setViewportSize(viewport);
      await page.evaluate(() => new Promise(requestAnimationFrame));
      expect(await page.evaluate("matchMedia('(pointer: coarse)').matches")).toBe(viewport !== DESKTOP);
      expect.soft(await layoutFaults(page), `${screen}, ${size}`).toEqual([]);
      if (SHOTS) await page.screenshot({ path: join(SHOTS, `${screen}-${size}.png`) });
    }
    await expectAccessible(page);
    await devTools.detach();
  }

  test("fits both phones and a desktop, and passes axe", async () => {
    site.expectComplaints(/status of 4/);
    const people = await Promise.all(NAMES.map((name) => namedClient(site.server.url, name)));
    const [ada, ...others] = people.map(({ client }) => client);
    const { id: map } = await ada.api.uploadMap({ name: "quick.txt", file: btoa(quickRace()) });
    await Promise.all([
      ...others.slice(0, 3).map((rival) => playOut(map, [ada, rival])),
      playOut(map, [ada]),
      playOut(map, [others[0]]),
    ]);
    const busy = await kept(others[0].create({ simulate: false }));
    const page = await site.visit("", await signedIn(ada));
    const look = async (screen: string, text: string | RegExp) => {
      await page.getByText(text).filter({ visible: true }).first().waitFor();
      await inspect(page, screen);
    };
    const lookInto = async (button: string | RegExp, screen: string, text: string | RegExp) => {
      await press(page, button);
      await look(screen, text);
      await press(page, "Close");
    };
    const lookAt = async (hash: string, text: string | RegExp) => {
      await open(page, hash);
      await look(hash.split("/")[1], text);
    };

    await look("home", "1 player");
    await lookInto("How to play", "guide", "Who wins");
    await press(page, "Play from Lix");
    await look("lix-client", "22934");
    const [tiles] = await Promise.all([page.waitForEvent("download"), page.getByText("Download the tiles").click()]);
    expect(Object.keys(unzipSync(readFileSync(await tiles.path())))).toContain("images/lixrace/meadow/ground.png");
    await press(page, "Close");
    await lookAt("#/maps", "Your uploads");
    await findMap(page, "lixrace/first-steps");
    await look("map", "Playtest");
    await press(page, "Close");
    const broken = Buffer.from(`${quickRace()}:me/slab: 0 0\n`);
    await page
      .getByLabel("Open a map file")
      .setInputFiles({ name: "mine.txt", mimeType: "text/plain", buffer: broken });
    await look("report", "drop them too");
    await lookAt("#/history", "Play again");
    await lookAt("#/records", "Beat it");
    await lookAt("#/ratings", "provisional");
    await open(page, `#/player/${people[0].id}`);
    await page.getByLabel("Rating over time").waitFor();
    await look("player", "Play again");
    await lookAt("#/account", "Recovery key");
    await lookInto("Link a device", "qr-code", "ten minutes");
    await lookAt(`#/room/${busy.state.code}`, "Just watch");

    await open(page, "#/");
    await press(page, /Private room/);
    const code = (await roomLink(page)).slice(-6);
    const guests = [];
    for (const other of others) guests.push(await kept(other.join(code, { simulate: false })));
    guests[0].chat("Who has the digger? ".repeat(6));
    guests[1].chat("me");
    await press(page, "Playlist");
    await findMap(page, "lixrace/first-steps");
    await findMap(page, "upload/");
    await look("playlist", "Play 2 maps");
    await page.getByRole("button", { name: "Take out" }).first().click();
    await press(page, "Play 1 map");
    await sees(page, "This match counts");
    for (const guest of guests) guest.ready();
    await look("lobby", "It starts when you are ready");
    await press(page, "More on Kim");
    await look("person", "Mute for me");
    await lookInto("Report", "report-person", "recent chat");
    await lookInto("Handicap", "handicap", "Give the others a chance");
    await press(page, "Ready");
    await verdict(page);
    expect(await page.locator(".standings li").count()).toBe(PLAYER_COLORS.length);
    await look("standings", "The evening");
    await press(page, "Rematch");
    await lookInto("Table of the evening", "last-round", "The evening");

    const admin = new AdminClient(site.server.url, ADMIN_TOKEN);
    const reserved = await admin.openRoom({ map, players: people.slice(0, 2).map(({ id }) => id) });
    await open(page, `#/room/${reserved.code}`);
    await press(page, "Take my seat");
    await look("question", "You give up your seat");
    await press(page, "Leave it");
    await look("reserved", "A seat is reserved for you");
    await admin.closeRoom(reserved.code);
    await look("closed", "You are out of the room");
    await open(page, "#/records");
    await press(page, "Beat it");
    await look("time-trial", "The clock stops");
    await open(page, "#/link/ABCDEFGH");
    await look("link", "You are still in room");
  }, 400_000);

  test("the layout's checker finds each kind of fault", async () => {
    const page = await site.visit("#/ratings", PHONES.upright);
    await page.evaluate(() => {
      const add = (tag: string, textContent: string, style: object) => {
        Object.assign(
          document.body.appendChild(Object.assign(document.createElement(tag), { textContent })).style,
          style,
        );
      };
      document.body.replaceChildren();
      add("p", "under", { height: 0 });
      add("p", "over", {});
      add("p", "unbreakable", { width: "20px", overflow: "hidden", whiteSpace: "nowrap" });
      add("p", "far", { position: "fixed", left: "350px", whiteSpace: "nowrap" });
      add("button", "tiny", { display: "block", width: "30px", height: "44px" });
      add("p", "Press Esc", {});
      add("p", "narrow", { width: "20px" });
    });
    expect((await layoutFaults(page)).sort()).toEqual([
      '"Press Esc" speaks of keys',
      '"far" is off the screen',
      '"narrow" is squeezed',
      '"unbreakable" is cut off',
      '"under" overlaps "over"',
      'the control "tiny" is only 30 × 44',
    ]);
  });
});
