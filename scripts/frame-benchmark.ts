// Measures the script time of a frame in Chromium: the real page, in a live match of 8 colors with 100 lix each.
// Run `npm run build`, then `npx tsx scripts/frame-benchmark.ts`. LIXRACE_CHROMIUM may give the browser's path.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "playwright-core";
import { LixraceClient, type Match, SeededRandom, type Skill } from "../client-sdk/sdk/index.js";
import { startServer } from "../server/index.js";
import { levelText, tileLine } from "../shared/lix/files/level-writer.js";

const COLORS = 8;
const LIX_EACH = 100;
const MEASURED_MS = 20_000;
const TARGET_MS = 5;
const ASSIGNMENT_EVERY_MS = 500;
const WINDOW = { width: 1280, height: 720 };
/** None of these costs a lix, so all 800 stay. */
const HARMLESS_SKILLS: readonly Skill[] = ["walker", "jumper", "runner", "floater", "builder", "basher", "digger"];

/** One screen that wraps sideways, so that every lix is in sight while the view scrolls without end. */
function crowdedLevel(): string {
  const [width, height] = [640, 288];
  const row = (tile: string, y: number, pitch: number): string[] =>
    Array.from({ length: width / pitch }, (_, column) => tileLine(`lixrace/${tile}`, column * pitch, y));
  const settings = { $ENGLISH: "Crowd", "#SIZE_X": width, "#SIZE_Y": height, "#TORUS_X": 1, "#SECONDS": 60 };
  const skills = Object.fromEntries(HARMLESS_SKILLS.map((skill) => [`#${skill.toUpperCase()}`, -1]));
  return levelText({ ...settings, "#INITIAL": LIX_EACH, "#SPAWN_INTERVAL": 2, ...skills }, [
    ...row("meadow/hatch.H", 128, width / COLORS),
    ...row("meadow/exit.G", 16, width / COLORS),
    ...[192, 208, 224, 240].flatMap((y) => row("meadow/block", y, 16)),
    ...row("steel/2x2.S", 256, 32),
  ]);
}

async function joinInPage(page: Page, url: string, code: string): Promise<void> {
  await page.goto(`${url}/#/room/${code}`);
  await page.getByRole("button", { name: "Join", exact: true }).click();
  await page.getByRole("button", { name: "Ready", exact: true }).click();
}

/** The rivals' assignments reach the page late, and so make it roll back and predict again. */
function keepAssigning(rivals: readonly Match[]): () => void {
  const random = new SeededRandom(1);
  const timer = setInterval(() => {
    for (const rival of rivals) rival.assign(random.below(LIX_EACH), random.pick(HARMLESS_SKILLS));
  }, ASSIGNMENT_EVERY_MS);
  return () => clearInterval(timer);
}

async function measure(page: Page): Promise<{ frames: number; scriptMs: number; taskMs: number }> {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async (): Promise<number[]> => {
    const { metrics } = await devTools.send("Performance.getMetrics");
    return ["ScriptDuration", "TaskDuration"].map(
      (wanted) => metrics.find(({ name }) => name === wanted)?.value ?? Number.NaN,
    );
  };
  // The stage skips frames in which nothing has changed. Scrolling makes it draw every one.
  await page.mouse.move(WINDOW.width / 2, WINDOW.height * 0.62);
  await page.keyboard.down("ArrowRight");
  const before = await read();
  const frames = await page.evaluate<number>(`(async () => {
    let frames = 0;
    for (const end = performance.now() + ${MEASURED_MS}; (await new Promise(requestAnimationFrame)) < end; ) frames++;
    return frames;
  })()`);
  const [scriptMs, taskMs] = (await read()).map((seconds, index) => ((seconds - before[index]) * 1000) / frames);
  return { frames, scriptMs, taskMs };
}

async function race(url: string, page: Page): Promise<boolean> {
  const host = await new LixraceClient(url).create({ map: "local/crowd", simulate: false });
  const rivals = [host];
  while (rivals.length < COLORS - 1)
    rivals.push(await new LixraceClient(url).join(host.state.code, { simulate: false }));
  await joinInPage(page, url, host.state.code);
  for (const rival of rivals) rival.ready();
  const lixOut = (): number => [...host.state.teams.values()].reduce((sum, { out }) => sum + out, 0);
  await host.until(() => lixOut() === COLORS * LIX_EACH);
  const stopAssigning = keepAssigning(rivals);
  await sleep(ASSIGNMENT_EVERY_MS);
  const { frames, scriptMs, taskMs } = await measure(page);
  stopAssigning();
  console.log(`${cpus()[0].model}, ${cpus().length} cores; Chromium ${page.context().browser()?.version()}`);
  console.log(`${lixOut()} lix left after ${frames} frames in ${MEASURED_MS / 1000} s`);
  console.log(`script: ${scriptMs.toFixed(2)} ms of CPU a frame (target: at most ${TARGET_MS})`);
  console.log(`with the browser's own work on that thread: ${taskMs.toFixed(2)} ms`);
  await Promise.all(rivals.map((rival) => rival.leave()));
  return scriptMs <= TARGET_MS;
}

const folder = mkdtempSync(join(tmpdir(), "lixrace-frames-"));
const [maps, data] = ["maps", "data"].map((name) => join(folder, name));
mkdirSync(maps);
writeFileSync(join(maps, "crowd.txt"), crowdedLevel());
const browser = await chromium.launch({ executablePath: process.env.LIXRACE_CHROMIUM ?? "/usr/bin/chromium" });
const server = await startServer({ port: 0, maps, data, logLevel: "silent", busyLatenessMs: 0 });
try {
  process.exitCode = (await race(server.url, await browser.newPage({ viewport: WINDOW }))) ? 0 : 1;
} finally {
  await browser.close();
  await server.close();
  rmSync(folder, { recursive: true, force: true });
}
