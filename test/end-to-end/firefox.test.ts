import { expect, onTestFinished, test } from "vitest";
import { LixraceClient } from "../../client-sdk/sdk/index.js";
import { systemClock } from "../../server/index.js";
import { kept } from "../client-sdk/web/quick-race.js";
import { assignByMouse } from "../client-sdk/web/stage/play.js";
import { enterAs, press, verdict } from "../client-sdk/web/visit.js";
import { complaintsOf, describeInFirefox, launchFirefox, openPage } from "../support/browser.js";
import { startTestServer } from "../support/server.js";

describeInFirefox("Firefox", () => {
  test("joins by a link, and wins a race by mouse and keys", async () => {
    const [server, browser] = await Promise.all([startTestServer({ clock: systemClock(2) }), launchFirefox()]);
    onTestFinished(async () => void (await Promise.all([browser.close(), server.close()])));
    const idler = await kept(new LixraceClient(server.url).create({ name: "Idler", private: true }));
    const page = await openPage(browser, `${server.url}/#/room/${idler.state.code}`);
    await enterAs(page, "Fox");
    await press(page, "Ready");
    idler.ready();
    await assignByMouse(page, "digger");
    await assignByMouse(page, "climber");
    expect(await verdict(page)).toBe("Fox wins!");
    expect(complaintsOf(page)).toEqual([]);
  }, 240_000);
});
