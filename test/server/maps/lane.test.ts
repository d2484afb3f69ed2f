import { afterAll, expect, test } from "vitest";
import { Lane } from "../../../server/maps/lane.js";

const lane = new Lane();
afterAll(() => lane.close());

test("jobs go by priority, and otherwise in turn", async () => {
  const order: string[] = [];
  const names = ["low first", "low second", "normal first", "high", "normal second"];
  await Promise.all(
    names.map((name) => lane.run(name.split(" ")[0] as "low", "survey", []).then(() => order.push(name))),
  );
  expect(order).toEqual(["low first", "high", "normal first", "normal second", "low second"]);
});

test("a full queue refuses its own priority only", async () => {
  const flood = Array.from({ length: 1001 }, () => lane.run("low", "survey", []));
  await expect(lane.run("low", "survey", [])).rejects.toMatchObject({ code: "maps/busy", status: 503 });
  expect(await lane.run("high", "survey", [])).toEqual([]);
  await Promise.all(flood);
});

test("a job past the time limit is ended, and the next gets its turn", async () => {
  // No thread even starts in a millisecond.
  const hasty = new Lane(1);
  const results = await Promise.allSettled([hasty.run("high", "survey", []), hasty.run("high", "survey", [])]);
  await hasty.close();
  const refused = { reason: { code: "map/broken", problems: [{ code: "file/too-costly" }] } };
  expect(results).toMatchObject([refused, refused]);
});
