import { join } from "node:path";
import { build } from "vite";
import { expect, test } from "vitest";
import { describeInBrowser, launchBrowser } from "../../support/browser.js";
import { PROJECT_ROOT } from "../../support/cli.js";
import { checksumsOfGame } from "../../support/lix-levels.js";

async function bundleGames() {
  const lib = { entry: join(PROJECT_ROOT, "test/support/lix-levels.ts"), formats: ["iife"], name: "games" };
  const [{ output }] = await build({ configFile: false, logLevel: "error", build: { write: false, lib } });
  return output[0].code;
}

describeInBrowser("the Lix rules in a browser", () => {
  test("the same inputs give the same checksums as in Node", async () => {
    const seeds = Array.from({ length: 30 }, (_, index) => 700 + index);
    const browser = await launchBrowser();
    try {
      const page = await browser.newPage();
      await page.addScriptTag({ content: await bundleGames() });
      const inBrowser = await page.evaluate(`${JSON.stringify(seeds)}.map((seed) => games.checksumsOfGame(seed))`);
      expect(inBrowser).toEqual(seeds.map((seed) => checksumsOfGame(seed)));
      expect(new Set(inBrowser.flat()).size).toBeGreaterThan(10 * seeds.length);
    } finally {
      await browser.close();
    }
  });
});
