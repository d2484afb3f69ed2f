import { onTestFinished } from "vitest";
import { LixraceClient, type Match } from "../../../client-sdk/sdk/index.js";

/** Decided in seconds and with no input: one starting position walks into its exit, and the other falls off the map. */
export const quickRace = (title = "Heads or Tails", players = 2) => `$AUTHOR lixrace
$ENGLISH ${title}
#INTENDED_NUMBER_OF_PLAYERS ${players}
#SIZE_X 320
#SIZE_Y 192
#BACKGROUND_RED 76
#BACKGROUND_GREEN 127
#BACKGROUND_BLUE 176
#SECONDS 0
#INITIAL 2
#REQUIRED 1
#SPAWN_INTERVAL 8
#DIGGER 1
:lixrace/meadow/hatch.H: 0 72
:lixrace/meadow/hatch.H: 240 72
:lixrace/meadow/exit.G: 40 80
:lixrace/meadow/exit.G: 170 0
:lixrace/meadow/ground: 0 128
`;

/** Someone who plays through the SDK, beside the people in browsers. */
export async function namedClient(url: string, name: string) {
  const client = new LixraceClient(url);
  return { client, ...(await client.account.rename(name)) };
}

/** The seat is left when the test ends. */
export async function kept(opening: Promise<Match>) {
  const match = await opening;
  onTestFinished(() => match.leave());
  return match;
}

/** Plays a map to its end and leaves: alone as a time trial, or else as a race. */
export async function playOut(map: string, [first, ...others]: LixraceClient[], options = {}) {
  const host = await first.create({ map, solo: others.length === 0, simulate: false, ...options });
  const seats = [host];
  for (const other of others) seats.push(await other.join(host.state.code, { simulate: false }));
  for (const seat of seats) seat.ready();
  const result = await host.finished();
  await Promise.all(seats.map((seat) => seat.leave()));
  return result;
}
