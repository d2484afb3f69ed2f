// Stand-ins that play through a real gateway.
import { join } from "node:path";
import { expect, onTestFailed, onTestFinished } from "vitest";
import type { LixraceClient } from "../../../client-sdk/sdk/index.js";
import { type Clock, systemClock } from "../../../server/index.js";
import { standings } from "../../../shared/race/index.js";
import { tinyImages, tinyLevel } from "../../support/map-files.js";
import { until } from "../../support/server.js";
import { connectLibenet, type LinkFaults, startUdpRelay } from "./libenet.js";
import { type Game, MOOD, StandIn, type StandInOptions } from "./stand-in.js";

export const TOKEN = "the gateway's token";
export const LANES = "network/2p/lanes";

/** Each color walks to a goal on a floor of its own, and has so many lix that only a nuke ends the match. */
export function lanesLevel(title = "Lanes") {
  const lanes = [0, 100, 200, 300].flatMap((top) => [
    `:tiny/floor: 0 ${top + 70}`,
    `:tiny/hatch.H: 40 ${top + 10}`,
    `:tiny/goal.G: 200 ${top + 38}`,
  ]);
  const settings = ["#INTENDED_NUMBER_OF_PLAYERS 2", "#SIZE_X 320", "#SIZE_Y 400", "#INITIAL 999", "#REQUIRED 1"];
  const skills = ["#WALKER 9", "#CLIMBER 9", "#BUILDER 9", "#BLOCKER 9", "#DIGGER 9"];
  return [`$ENGLISH ${title}`, ...settings, "#SPAWN_INTERVAL 20", "#SECONDS 1", ...skills, ...lanes, ""].join("\n");
}

/** A small installation of Lix, for the server and the stand-ins alike. */
export function lixFiles() {
  return {
    ...tinyImages(),
    [`levels/${LANES}.txt`]: lanesLevel(),
    "levels/single/stroll.txt": tinyLevel({ title: "Stroll", players: 1 }),
  };
}

/** It leaves out the stalls of a busy machine, for which the server would pause and refuse inputs. */
export function steadyClock(speed: number): Clock {
  const clock = systemClock(speed);
  const gapMax = clock.rate / 2;
  let [last, skipped] = [clock.now(), 0];
  const now = () => {
    const time = clock.now();
    skipped += Math.max(0, Math.ceil(time - last - gapMax));
    last = time;
    return time - skipped;
  };
  return { ...clock, now };
}

export interface LixOptions extends Partial<StandInOptions> {
  link?: LinkFaults;
}

export type Lix = Awaited<ReturnType<typeof connectLix>>;

/** Runs as many times as fast as the server's clock, and must have had no fault when the test ends. */
export async function connectLix(port: number, lixDir: string, speed: number, name: string, options: LixOptions = {}) {
  const relay = options.link && (await startUdpRelay(port, options.link));
  const client = new StandIn({ name, images: [join(lixDir, "images")], ...options }, (packet) => link.send(packet));
  let isConnected = true;
  const link = connectLibenet(relay?.port ?? port, ({ packets, event, roundTripMs }) => {
    if (event === "connect") client.hello();
    if (event === "disconnect") isConnected = false;
    client.readFrame(packets, roundTripMs * speed);
  });
  const clock = steadyClock(speed);
  let framesPlayed = 4 * clock.now();
  const frames = setInterval(() => {
    for (const due = 4 * clock.now(); framesPlayed < due; framesPlayed++) client.playFrame();
  }, 1000 / 60);
  let closing: Promise<void> | undefined;
  const close = () => {
    clearInterval(frames);
    closing ??= link.close().then(() => relay?.close());
    return closing;
  };
  onTestFinished(async () => {
    await close();
    expect([name, client.faults]).toEqual([name, []]);
  });

  onTestFailed(() => console.error([`${name} has read:`, ...client.chat.slice(-30)].join("\n  ")));

  let linesRead = 0;
  /** The next line of chat that fits, after the last one that was asked for. */
  async function hears(pattern: RegExp) {
    const index = () => client.chat.findIndex((line, at) => at >= linesRead && pattern.test(line));
    await until(() => index() >= 0);
    linesRead = index() + 1;
    return pattern.exec(client.chat[linesRead - 1]);
  }
  /** Gives the room's code, once its level is there. */
  async function arrives() {
    const [, code] = await hears(/This room's code is (\w+)/);
    await until(() => client.level);
    return code;
  }
  await until(() => client.rooms || client.refusal);
  return Object.assign(client, {
    close,
    hears,
    arrives,
    /** Falls silent, as a program that is killed. */
    kill: () => Object.assign(options.link, { loss: 1 }),
    isConnected: () => isConnected,
    hasLevel: (title: string) => until(() => `${client.level?.file}`.includes(`$ENGLISH ${title}\n`)),
    asks(line: string, answer: RegExp) {
      client.say(line);
      return hears(answer);
    },
    opens() {
      client.newRoom();
      return arrives();
    },
    joins(code: string) {
      client.say(`/join ${code}`);
      return arrives();
    },
    /** Presses Ready, and again whenever a change takes it away, until the game starts. */
    async starts() {
      let pressedAt = Number.NEGATIVE_INFINITY;
      return until(() => {
        if (client.offersReady && client.me.mood !== MOOD.ready && performance.now() > pressedAt + 1000) {
          pressedAt = performance.now();
          client.wish({ mood: MOOD.ready });
        }
        return client.game;
      });
    },
    /** Clicks once that lix is out, and gives the tick of the ply. */
    async assigns(skill: string, lix: number, facing?: string) {
      await until(() => client.game.tick > 65 + 20 * lix);
      return client.click({ type: "assign", skill, lix, facing });
    },
    /** Waits for the result in the chat and for the end of its own game, and gives the stored match. */
    async finishes(game: Game, { api }: LixraceClient) {
      await hears(/Official result/);
      const [, matchId] = await hears(/Replay: .*#\/replay\/([\w-]+)/);
      await until(() => game.isOver && !client.game);
      const stored = await api.match(matchId);
      const { world, lineup } = game;
      const { race } = world;
      // An input may have been accepted for a tick that the match did not live to see.
      const inputs = game.inputs.filter(({ tick }) => tick <= race.tick);
      expect({ name, finalTick: race.tick, standings: standings(race), inputs, lineup }).toEqual({
        name,
        finalTick: stored.finalTick,
        standings: stored.standings,
        inputs: stored.inputs,
        lineup: stored.lineup,
      });
      return stored;
    },
  });
}
