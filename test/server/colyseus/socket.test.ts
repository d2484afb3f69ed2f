import { expect, onTestFinished, test } from "vitest";
import { ManualClock } from "../../../server/index.js";
import { plainClient, startTestServer, until } from "../../support/server.js";

test("batched patches come four at a time, or with any other message, and a new phase comes at once", async () => {
  const clock = new ManualClock();
  const server = await startTestServer({ clock, countdownTicks: 0 });
  onTestFinished(() => server.close());
  const plain = await plainClient(server.url, "create", "match", { map: "lixrace/first-steps", grace: 0 });
  const batched = await plainClient(server.url, "joinById", plain.room.roomId, { batchPatches: true });
  for (const { room } of [plain, batched]) room.send("ready", { ready: true });
  await until(() => plain.room.state.phase === "countdown");
  while (plain.room.state.phase !== "running") {
    clock.advance(1);
    await plain.ask("ping", { sent: 0 }, "pong");
  }
  await until(() => batched.room.state.phase === "running");

  const ticks = [];
  batched.room.onStateChange(({ tick }) => ticks.push(tick));
  const playTo = async (tick) => {
    while (plain.room.state.tick < tick) {
      clock.advance(1);
      // This also gives whatever was sent to the other socket the time to arrive.
      await plain.ask("ping", { sent: 0 }, "pong");
    }
  };
  await playTo(9);
  expect(ticks).toEqual([]);
  await playTo(12);
  await until(() => ticks.length === 4);
  await playTo(15);
  plain.room.send("chat", { text: "Still there?" });
  await until(() => batched.got("chat").length > 0);
  expect(ticks).toEqual([3, 6, 9, 12, 15]);
  expect(batched.room.state.toJSON()).toEqual(plain.room.state.toJSON());
});
