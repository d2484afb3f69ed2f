// Writes each bundled map with its routes and its solution: npx tsx scripts/maps/main.ts
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeLevelFile } from "./level-file.js";
import { PLANS } from "./plans/index.js";
import { MAPS_DIR } from "./play.js";
import { makeRoutesFile } from "./routes-file.js";
import { makeSolution } from "./solution.js";

for (const plan of PLANS) {
  const routes = makeRoutesFile(plan);
  writeFileSync(join(MAPS_DIR, `${plan.name}.txt`), makeLevelFile(plan));
  writeFileSync(join(MAPS_DIR, "routes", `${plan.name}.json`), routes);
  const { text, solvedTick } = makeSolution(plan.name, routes);
  writeFileSync(join(MAPS_DIR, "solutions", `${plan.name}.txt`), text);
  console.log(`${plan.name}: solved in tick ${solvedTick}`);
}
