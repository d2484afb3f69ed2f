import { expect, test } from "vitest";
import { AWKWARD_TEXT, begin, describeOnBoth, input, outcome, sampleMap, until } from "./support.js";

describeOnBoth("the journal", (newSite) => {
  test("a match goes from one owner to the next, whole, and ends as one result", async (context) => {
    const site = await newSite(context);
    const delays: number[] = [];
    const [first, second] = await Promise.all([site.open({ onJournalDelay: (s) => delays.push(s) }), site.open()]);
    const map = sampleMap(AWKWARD_TEXT, "text", {
      [AWKWARD_TEXT]: Uint8Array.of(0, 255),
      "empty.png": Uint8Array.of(),
    });
    const { header, log } = begin(first, { map, name: AWKWARD_TEXT, room: { note: AWKWARD_TEXT } });
    const heard: number[] = [];
    log.onProgress = () => heard.push(log.durableInputs);
    const inputs = [input(9), { ...input(5), action: { type: AWKWARD_TEXT } }, input(7)];
    log.append(inputs[0]);
    expect(log).toMatchObject({ begun: false, durableInputs: 0, fault: undefined });
    await until(() => heard.includes(1));
    log.append(inputs[1]);
    log.confirm(4);
    await until(() => heard.includes(2));
    await until(() => site.count("leases where tick = 4"));
    expect(delays[0]).toBeGreaterThan(0);
    expect(await second.hasUnfinishedRoom(header.roomId)).toBe(true);
    expect(await second.hasUnfinishedRoom(AWKWARD_TEXT)).toBe(false);
    expect(await second.claimOrphans()).toEqual([]);

    log.append(inputs[2]);
    log.confirm(6);
    log.release();
    await until(() => log.durableInputs === 3);
    const [saved] = await second.claimOrphans();
    expect(saved).toEqual({ header, source: map.source, inputs, tick: 6, log: expect.anything() });
    expect(saved.log).toMatchObject({ begun: true, durableInputs: 3, lost: false, fault: undefined });

    saved.log.append(input(10));
    await until(() => saved.log.durableInputs === 4);
    expect(await site.count("journal_inputs")).toBe(4);
    saved.log.finish(outcome());
    await until(() => saved.log.finished);
    expect(await first.history.details(header.matchId)).toMatchObject({ map: map.ref, lineup: header.lineup });
    expect(await first.hasUnfinishedRoom(header.roomId)).toBe(false);
    expect([await site.count("journal_inputs"), await site.count("journal_headers")]).toEqual([0, 0]);
  });
});
