import { join, relative } from "node:path";
import { defineConfig, type Plugin } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const SLOW_FILES = /\/(faults|end-to-end|cli|release)\/|bench\.test/;
/** These take most of the time: they drive browsers, kill servers or put load on them. */
const LONG_TESTS = [
  "test/end-to-end/{browser-*,firefox,lix-client,packaging}.test.ts",
  "test/faults/*.test.ts",
  "test/{bench,server/cli/bots}.test.ts",
];
const FILES_BY_MODE: Record<string, string[]> = { long: LONG_TESTS, image: ["test/image/*.test.ts"] };
const OTHER_TESTS = [
  "test/**/*.test.ts",
  ...Object.values(FILES_BY_MODE).flatMap((files) => files.map((file) => `!${file}`)),
];
const BUILT_SOURCES = /^(shared|server|bench|client-sdk[\\/](?!web))/;

/** `npm test` has just built dist. A bare `vitest` runs the source, which is slower but needs no build. */
const testsTheBuild =
  ["test", "test:long"].includes(`${process.env.npm_lifecycle_event}`) || process.env.LIXRACE_TEST_BUILD === "1";
const dist = join(import.meta.dirname, "dist");

/** Starts the files that wait on real time first, so that the quick ones fill the gaps at the end. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number => Number(SLOW_FILES.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}

/** Leads the tests' imports to dist, which Node loads by itself: no compiling in each file, thread and process. */
const importTheBuild: Plugin = {
  name: "import-the-build",
  enforce: "pre",
  resolveId(source, importer) {
    if (!importer || !source.startsWith(".") || !source.endsWith(".js")) return;
    const path = relative(import.meta.dirname, join(importer, "..", source));
    if (BUILT_SOURCES.test(path)) return this.resolve(join(dist, path));
  },
};

export default defineConfig(({ mode }) => ({
  plugins: testsTheBuild ? [importTheBuild] : [],
  test: {
    include: FILES_BY_MODE[mode] ?? OTHER_TESTS,
    server: { deps: { external: [/\/dist\/(shared|server|bench|client-sdk)\//] } },
    env: {
      // What a contributor has fetched with `get-lix` is hidden from the tests.
      LIXRACE_DOWNLOADS: join(dist, "no-downloads"),
      ...(testsTheBuild && { LIXRACE_TEST_CLI: process.env.LIXRACE_TEST_CLI ?? join(dist, "server/cli/main.js") }),
    },
    // Colyseus's matchmaker is global, so each file needs a process of its own.
    pool: "forks",
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
    // Generous: a timeout here means a hang, never a slow machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
