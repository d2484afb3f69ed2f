// Writes each bundled map with its routes and its solution, and each world's solution: npx tsx scripts/maps/main.ts
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { makeLevelFile } from "./level-file.js";
import { MAPS_DIR } from "./load.js";
import { PLANS } from "./plans/index.js";
import { makeRoutesFile } from "./routes-file.js";
import { makeSolution, makeWorldSolution } from "./solution.js";

for (const plan of PLANS) {
  const routes = makeRoutesFile(plan);
  writeFileSync(join(MAPS_DIR, `${plan.name}.txt`), makeLevelFile(plan));
  writeFileSync(join(MAPS_DIR, "routes", `${plan.name}.json`), routes);
  const { text, solvedTick } = makeSolution(plan.name, routes);
  writeFileSync(join(MAPS_DIR, "solutions", `${plan.name}.txt`), text);
  console.log(`${plan.name}: solved in tick ${solvedTick}`);
}

for (const file of readdirSync(MAPS_DIR).filter((name) => name.endsWith(".yaml"))) {
  const { text, solvedTick } = makeWorldSolution(readFileSync(join(MAPS_DIR, file)));
  writeFileSync(join(MAPS_DIR, "solutions", `${basename(file, ".yaml")}.json`), text);
  console.log(`${file}: solved in tick ${solvedTick}`);
}
