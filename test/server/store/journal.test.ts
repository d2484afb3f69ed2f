import { pino } from "pino";
import { expect, test } from "vitest";
import { lineupOf } from "../../../server/match/header.js";
import { DatabaseFailure, FAULTS } from "../../../server/store/failure.js";
import { BatchedJournal } from "../../../server/store/journal.js";
import { DatabaseThread } from "../../../server/store/thread.js";
import { AWKWARD_TEXT, begin, input, outcome, ratedOutcome, sampleHeader, sampleMap } from "./samples.js";
import { describeOnBoth, detailsOf, until } from "./support.js";

/** Does every call, but loses the answer to each batch the first time that it is sent. */
class ForgetfulThread extends DatabaseThread {
  readonly batches = new Set<unknown>();
  mapsSent = 0;

  override async call(operation, ...parameters) {
    const answer = await super.call(operation, ...parameters);
    if (operation === "keepMap") this.mapsSent++;
    if (operation !== "writeBatch" || answer.includes("needs-map") || this.batches.has(parameters[0])) return answer;
    this.batches.add(parameters[0]);
    throw new DatabaseFailure("down", "the answer was lost");
  }
}

describeOnBoth("the journal", (newSite) => {
  test("a match goes from one owner to the next, whole, and ends as one result", async (context) => {
    const site = await newSite(context);
    const delays: number[] = [];
    const first = await site.open({ onJournalDelay: (s) => delays.push(s) });
    const second = await site.peerOf(first);
    const map = sampleMap(AWKWARD_TEXT, "text", {
      [AWKWARD_TEXT]: Uint8Array.of(0, 255),
      "empty.png": Uint8Array.of(),
    });
    const { header, log } = begin(first, { map, name: AWKWARD_TEXT });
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
    log.noteFailure();
    log.release();
    await until(() => log.durableInputs === 3);
    const [saved] = await second.claimOrphans();
    expect(saved).toEqual({ header, source: map.source, inputs, tick: 6, failures: 1, log: expect.anything() });
    expect(saved.log).toMatchObject({ begun: true, durableInputs: 3, lost: false, fault: undefined });

    saved.log.append(input(outcome().finalTick + 1));
    await until(() => saved.log.durableInputs === 4);
    expect(await site.count("journal_inputs")).toBe(4);
    saved.log.finish(outcome());
    await until(() => saved.log.finished);
    const played = [inputs[1], inputs[2], inputs[0]].map(({ seq: _, ...rest }) => rest);
    expect(await detailsOf(first, header.matchId)).toMatchObject({
      map: map.ref,
      lineup: lineupOf(header),
      inputs: played,
    });
    expect(await first.hasUnfinishedRoom(header.roomId)).toBe(false);
    expect([await site.count("journal_inputs"), await site.count("journal_headers")]).toEqual([0, 0]);
  });

  test("closing stores what is queued, and each match then goes to just one claimer", async (context) => {
    const site = await newSite(context);
    const owner = await site.open();
    const running = Array.from({ length: 12 }, () => begin(owner));
    const [finished, discarded] = [begin(owner), begin(owner)];
    await until(() => discarded.log.begun);
    for (const { log } of [...running, discarded]) log.append(input(3));
    finished.log.finish(outcome());
    finished.log.release();
    discarded.log.discard();
    await owner.close();

    const heir = await site.open();
    const claimers = [heir, await site.peerOf(heir)];
    const claimed = (await Promise.all([...claimers, ...claimers].map((store) => store.claimOrphans()))).flat();
    const ids = (matches) => matches.map(({ header }) => header.matchId).sort();
    expect(ids(claimed)).toEqual(ids(running));
    expect(claimed.map(({ inputs }) => inputs)).toEqual(running.map(() => [input(3)]));
    expect(await site.rows("select id from matches")).toEqual([{ id: finished.header.matchId }]);
    expect(await site.count("journal_inputs")).toBe(12);
  });

  test("a commit whose answer is lost is not made twice, nor is its change of ratings", async (context) => {
    const site = await newSite(context);
    const thread = new ForgetfulThread(
      { dataDir: site.dataDir, databaseUrl: site.databaseUrl },
      pino({ level: "silent" }),
    );
    await thread.call("ready");
    const journal = new BatchedJournal(thread, pino({ level: "silent" }));
    context.onTestFinished(() => journal.close().then(() => thread.close()));
    const [long, short] = [0, 1].map(() => journal.begin(sampleHeader({ solo: true }), sampleMap().source));
    const players = [{ playerId: "anna" }, { playerId: "ben" }];
    const rated = journal.begin(sampleHeader({ players }), sampleMap().source);
    short.finish(outcome(80));
    rated.finish(ratedOutcome(2));
    long.append(input(1));
    await until(() => long.fault === FAULTS.down);
    long.append(input(2));
    await until(() => long.durableInputs === 2 && short.finished && rated.finished);
    expect(rated.ratings).toEqual([
      { playerId: "anna", before: 1500, after: 1605, provisional: true },
      { playerId: "ben", before: 1500, after: 1395, provisional: true },
    ]);
    expect(await site.rows("select listed_rating, rated_matches from players order by id")).toEqual([
      { listed_rating: 1605, rated_matches: 1 },
      { listed_rating: 1395, rated_matches: 1 },
    ]);
    long.append(input(3));
    await until(() => long.durableInputs === 3);
    const rows = await site.rows("select input from journal_inputs order by position");
    expect(rows.map((row) => JSON.parse(row.input))).toEqual([1, 2, 3].map(input));

    long.finish(outcome(90));
    await until(() => long.finished);
    expect([long.lost, short.lost, thread.mapsSent]).toEqual([false, false, 1]);
    const counts = ["matches", "records", "leases", "journal_inputs"].map((table) => site.count(table));
    expect(await Promise.all(counts)).toEqual([3, 2, 0, 0]);
  });

  test("every kind of write is fenced by the epoch", async (context) => {
    const site = await newSite(context);
    const store = await site.open();
    const logs = [0, 1, 2, 3, 4].map(() => begin(store).log);
    await until(() => logs.every((log) => log.begun));
    await site.run("update leases set epoch = epoch + 1");
    logs[0].append(input(1));
    await until(() => logs[0].lost);
    logs[1].finish(outcome());
    logs[2].confirm(50);
    logs[3].discard();
    logs[4].release();
    await until(() => logs.every((log) => log.fault === FAULTS.moved));
    expect([logs[0].durableInputs, logs[1].finished, logs[1].lost, logs[2].lost]).toEqual([0, false, true, true]);
    expect([await site.count("journal_inputs"), await site.count("matches")]).toEqual([0, 0]);
    expect(await site.count("leases where epoch = 2 and tick = 0 and expires_at > 0")).toBe(5);
  });

  test("a damaged row sets its own match aside, with its journal, and the others come back", async (context) => {
    const site = await newSite(context);
    const owner = await site.open();
    const damages = {
      whole: "select 1",
      "cut-input": "update journal_inputs set input = substr(input, 1, 20) where position = 1 and MATCH",
      "other-input": "update journal_inputs set input = 'null' where MATCH",
      "lost-input": "delete from journal_inputs where position = 0 and MATCH",
      "cut-header": "update journal_headers set header = '{' where MATCH",
      "lost-header": "delete from journal_headers where MATCH",
      "cut-map": `update maps set ref = '{' where hash = '${sampleMap("cut-map").ref.hash}'`,
    };
    for (const matchId of Object.keys(damages)) {
      const { log } = begin(owner, { matchId, map: sampleMap(matchId) });
      for (const tick of [1, 2]) log.append(input(tick));
    }
    await until(async () => (await site.count("journal_inputs")) === 14);
    await owner.close();
    const statements = Object.entries(damages).map(([id, damage]) => damage.replace("MATCH", `match_id = '${id}'`));
    await site.run(statements.join(";"));

    const store = await site.open();
    expect(await store.claimOrphans()).toMatchObject([{ header: { matchId: "whole" }, inputs: [input(1), input(2)] }]);
    const damaged = Object.keys(damages).slice(1).sort();
    await until(() => damaged.every((matchId) => site.logLines.join().includes(`"${matchId}"`)));
    await until(async () => (await site.count("leases")) === 1);
    expect((await store.moderation.setAsideMatches()).map(({ matchId }) => matchId).sort()).toEqual(damaged);
    const kept = JSON.parse(Buffer.from(await store.moderation.setAsideJournal("cut-input")).toString());
    expect(kept).toMatchObject({ header: { matchId: "cut-input" }, inputs: [input(1), '{"tick":2,"player":0'] });
  });

  test("a bad write stops its own match alone, and holds once it can", async (context) => {
    const site = await newSite(context);
    const store = await site.open();
    await site.run("create unique index no_twins on recordings (recording)");
    const [twin, bad, good] = [begin(store), begin(store), begin(store)];
    const notJson = begin(store, { grace: 3n });
    good.log.onProgress = () => {
      throw new Error("a fault in the room");
    };
    twin.log.finish(outcome());
    await until(() => twin.log.finished);
    bad.log.finish(outcome());
    good.log.append(input(1));
    await until(() => bad.log.fault === FAULTS.refused && notJson.log.fault === FAULTS.refused);
    good.log.append(input(2));
    await until(() => good.log.durableInputs === 2 && !good.log.fault && !store.fault);
    expect(site.logLines.filter((line) => line.includes(bad.header.matchId))).toHaveLength(1);

    await site.run("drop index no_twins");
    await until(() => bad.log.finished);
    notJson.log.discard();
    await until(() => notJson.log.fault === FAULTS.moved);
    expect(await site.rows("select match_id from leases")).toEqual([{ match_id: good.header.matchId }]);
  });
});
