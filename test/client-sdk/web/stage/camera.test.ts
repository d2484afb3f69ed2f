import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Camera, shortestWay } from "../../../../client-sdk/web/stage/camera.js";
import { firstZoom, homeOf } from "../../../../client-sdk/web/stage/lix/first-view.js";
import { copiesOf } from "../../../../client-sdk/web/stage/viewport.js";
import { hatchAt } from "../../../support/lix-levels.js";

function cameraOn(width, height, { torus = false, pixelRatio = 1, zoom = 2 } = {}) {
  const camera = new Camera();
  camera.area = { width, height, torusX: torus, torusY: torus };
  camera.resize({ width: 1280, height: 640 }, pixelRatio);
  camera.zoomTo(zoom);
  return camera;
}

describe("the camera", () => {
  test.each([
    { rule: "stops a little past the top left", size: [2000, 1000], to: [-50, -50], center: [300, 140] },
    { rule: "stops a little past the bottom right", size: [2000, 1000], to: [9000, 9000], center: [1700, 860] },
    { rule: "keeps a small map in the middle", size: [400, 200], to: [0, 900], center: [200, 100] },
    { rule: "goes round a torus", size: [2000, 1000], torus: true, to: [-50, 1010], center: [1950, 10] },
  ])("$rule", ({ size, torus, to, center }) => {
    const camera = cameraOn(size[0], size[1], { torus });
    camera.centerOn({ x: to[0], y: to[1] });
    expect([camera.center.x, camera.center.y]).toEqual(center);
  });

  test("shows what lies just across a torus's seam", () => {
    const camera = cameraOn(2000, 1000, { torus: true });
    camera.centerOn({ x: 10, y: 990 });
    expect(camera.toScreen({ x: 1990, y: 5 })).toEqual({ x: 600, y: 350 });
  });

  test("zooming keeps the point under the mouse", () => {
    const number = (min, max) => fc.double({ min, max, noNaN: true });
    const property = fc.property(number(0, 1280), number(0, 640), number(0.5, 8), (x, y, zoom) => {
      const camera = cameraOn(6000, 4000, { torus: true });
      const under = camera.toMap({ x, y });
      camera.zoomTo(zoom, { x, y });
      expect(camera.toScreen(under)).toEqual({ x: expect.closeTo(x), y: expect.closeTo(y) });
    });
    fc.assert(property, { seed: 1 });
  });

  test("zooms in steps of device pixels, from the whole map to 8 times", () => {
    const camera = cameraOn(2000, 1000, { pixelRatio: 1.25, zoom: 0 });
    const scales = [camera.zoom * 1.25];
    for (let step = 0; step < 10; step++) {
      camera.stepZoom(1);
      scales.push(camera.zoom * 1.25);
    }
    expect(scales).toEqual([0.75, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 10].map((scale) => expect.closeTo(scale)));
    camera.stepZoom(-1);
    expect(camera.zoom * 1.25).toBeCloseTo(8);
  });
});

describe("wrapping", () => {
  test.each([
    { from: 10, to: 90, wraps: true, way: -20 },
    { from: 90, to: 10, wraps: true, way: 20 },
    { from: 10, to: 90, wraps: false, way: 80 },
  ])("the way from $from to $to is $way", ({ from, to, wraps, way }) => {
    expect(shortestWay(from, to, 100, wraps)).toBe(way);
  });

  test("a span's copies are exactly those that reach into the screen", () => {
    const whole = (min, max) => fc.integer({ min, max });
    const property = fc.property(whole(-500, 500), whole(1, 200), whole(0, 150), (start, length, period) => {
      const turns = period === 0 ? [0] : Array.from({ length: 2000 }, (_, turn) => turn - 1000);
      const visible = turns.map((turn) => start + turn * period).filter((at) => at + length > 0 && at < 300);
      expect(copiesOf(start, length, period, 300)).toEqual(visible);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("the first view", () => {
  test.each([
    { map: "a tiny map", size: [160, 160], zoom: 4 },
    { map: "a map of one screen", size: [816, 384], zoom: 1.5 },
    { map: "a long, low map", size: [3200, 320], zoom: 2 },
    { map: "a large map", size: [3200, 1000], zoom: 1.5 },
  ])("$map opens at zoom $zoom", ({ size, zoom }) => {
    expect(firstZoom(cameraOn(size[0], size[1]))).toBe(zoom);
  });

  test.each([
    { rule: "looks the way that a hatch faces", hatches: [hatchAt(500, 100, true)], x: 436 },
    { rule: "lies between hatches across the seam", hatches: [hatchAt(1900, 100), hatchAt(40, 100)], x: 2034 },
    { rule: "goes to the first of hatches far apart", hatches: [hatchAt(100, 100), hatchAt(1000, 100)], x: 164 },
  ])("$rule", ({ hatches, x }) => {
    expect(homeOf(hatches, cameraOn(2000, 1000, { torus: true }))).toEqual({ x, y: 132 });
  });
});
