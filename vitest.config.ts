import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Colyseus's matchmaker is global, so each file needs a process of its own.
    pool: "forks",
    maxWorkers: 2,
    // Generous: a timeout here means a hang, never a slow machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
