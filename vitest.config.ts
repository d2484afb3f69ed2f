import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const SLOW_FILES = /\/(faults|end-to-end|cli|release)\/|bench\.test/;

/** Starts the files that wait on real time first, so that the quick ones fill the gaps at the end. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number => Number(SLOW_FILES.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Colyseus's matchmaker is global, so each file needs a process of its own.
    pool: "forks",
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
    // Generous: a timeout here means a hang, never a slow machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
