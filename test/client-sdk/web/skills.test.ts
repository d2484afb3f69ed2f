import { expect, test } from "vitest";
import { DEMOS, DemoRun } from "../../../client-sdk/web/skills/demos.js";
import { SKILLS } from "../../../shared/index.js";

function solvedTick(run: DemoRun) {
  while (run.world.race.tick < 500 && !run.world.isOver) run.step();
  return run.world.race.solvedTick ?? Number.POSITIVE_INFINITY;
}

test.each(SKILLS)("in its demo the %s brings a lix home that would come later or never", (skill) => {
  const without = new DemoRun(skill, { ...DEMOS[skill], given: [99, 1] });
  expect(solvedTick(new DemoRun(skill))).toBeLessThan(solvedTick(without));
});
