import fc from "fast-check";
import { expect, test } from "vitest";
import {
  commandOf,
  defaultBindings,
  keyCap,
  LIX_KEYS,
  PARTY_KEYS,
  rebind,
  restoreBindings,
} from "../../../../client-sdk/web/stage/keys.js";

const defaults = defaultBindings(LIX_KEYS);

test("the keys are those that Lix players know", () => {
  expect(Object.fromEntries(defaults)).toMatchObject({
    ...{ walker: "KeyD", jumper: "KeyR", runner: "ShiftLeft", climber: "KeyZ", floater: "KeyQ", batter: "KeyC" },
    ...{ ploder: "KeyV", blocker: "KeyX", cuber: "KeyB", builder: "KeyA", platformer: "KeyT", basher: "KeyE" },
    ...{ miner: "KeyG", digger: "KeyW", forceLeft: "KeyS", forceRight: "KeyF", ruler: "Tab" },
  });
});

test("a key that is taken changes places", () => {
  const changed = rebind(defaults, "digger", "KeyD");
  expect([commandOf(changed, "KeyD"), commandOf(changed, "KeyW")]).toEqual(["digger", "walker"]);
});

test.each(["Enter", "NumpadEnter", "Escape", "ControlLeft", "AltRight", "MetaLeft", ""])(
  "%j cannot be bound",
  (code) => {
    expect(rebind(defaults, "digger", code)).toEqual(defaults);
  },
);

test.each(Object.entries({ lix: LIX_KEYS, party: PARTY_KEYS }))(
  "%s: after any changes no key is shared, and storing loses nothing",
  (_, keys) => {
    const first = defaultBindings(keys);
    const change = fc.tuple(fc.constantFrom(...first.keys()), fc.constantFrom(...first.values(), "KeyY", "F2"));
    const property = fc.property(fc.array(change), (changes) => {
      const bindings = changes.reduce((before, [command, code]) => rebind(before, command, code), first);
      expect(new Set(bindings.values()).size).toBe(first.size);
      expect(restoreBindings(keys, JSON.parse(JSON.stringify(Object.fromEntries(bindings))))).toEqual(bindings);
    });
    fc.assert(property, { seed: 1 });
  },
);

test.each([[null], [7], ["KeyP"], [["KeyP"]], [{ digger: 3, flier: "KeyP", miner: "<b>" }]])(
  "stored %j is ignored",
  (stored) => {
    expect(restoreBindings(LIX_KEYS, stored)).toEqual(defaults);
  },
);

test("a key is named as the player's layout prints it, where that is known", () => {
  expect([keyCap("KeyZ"), keyCap("KeyZ", new Map([["KeyZ", "y"]])), keyCap("ShiftLeft")]).toEqual(["Z", "Y", "Shift"]);
});
