import { afterAll, expect, test } from "vitest";
import { MapWorkers } from "../../../server/maps/workers.js";

const workers = new MapWorkers();
afterAll(() => workers.close());

function blocker(queue: string) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  return { done: workers.inTurn(queue, () => released), release };
}

test("a queue's tasks go by priority, and otherwise in turn", async () => {
  const order: string[] = [];
  const { release } = blocker("bulk");
  const priorities = { "low first": -1, "low second": -1, "usual first": 0, "usual second": 0 };
  const tasks = Object.entries(priorities).map(([name, priority]) =>
    workers.inTurn("bulk", async () => order.push(name), priority),
  );
  release();
  await Promise.all(tasks);
  expect(order).toEqual(["usual first", "usual second", "low first", "low second"]);
});

test("an address whose queue is stuck and full holds up no other", async () => {
  const { release } = blocker("192.0.2.1");
  const flood = Array.from({ length: 1000 }, () => workers.inTurn("192.0.2.1", async () => {}));
  await expect(workers.inTurn("192.0.2.1", async () => {})).rejects.toMatchObject({ code: "maps/busy", status: 503 });
  expect(await workers.inTurn("192.0.2.2", async () => "served")).toBe("served");
  release();
  await Promise.all(flood);
});

test("a job past the time limit is ended as a busy server's, and says nothing of its map", async () => {
  // No thread even starts in a millisecond.
  const hasty = new MapWorkers(1);
  const refusal = await hasty.run("scan", { files: [], tiles: { imagesDirs: [], stamp: "" } }).catch((error) => error);
  await hasty.close();
  expect(refusal).toMatchObject({ code: "maps/busy", problems: undefined });
});
