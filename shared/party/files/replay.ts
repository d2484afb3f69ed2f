import { z } from "zod";
import { COLORS, inColorOrder } from "../../race/colors.js";
import { type Input, NUKE } from "../../race/course.js";
import { NO_HANDICAP } from "../../race/handicap.js";
import type { Problem } from "../../race/problem.js";
import { byOrderOfPlay, type Recording } from "../../race/recording.js";
import { isPermutation } from "../../race/seating.js";
import { decodeText } from "../../text/decode.js";
import { joinMany } from "../../text/join.js";
import { type PartyAction, parseCommand } from "../commands.js";
import { LIMITS } from "./limits.js";
import { explainIssues, problem } from "./report.js";

const REPLAY_FORMAT = "lixrace-party-replay";
const REPLAY_VERSION = 1;
const PROBLEMS_MAX = 20;

const playerNumber = z.int().min(0).max(254);
const fractionPart = z.int().min(1).max(127);
const fraction = z.tuple([fractionPart, fractionPart]).readonly();
const handicap = z.object({ lix: fraction, skills: fraction, delay: z.int().min(0).max(32_767), score: fraction });
const player = z.object({
  number: playerNumber,
  name: z.string().max(200),
  color: z.enum(COLORS),
  handicap: handicap.default(NO_HANDICAP),
});
const replaySchema = z.object({
  world: z.string().max(LIMITS.worldBytes),
  players: z.array(z.unknown()).min(1).max(255).pipe(z.array(player)),
  permutation: z.array(z.unknown()).max(COLORS.length).pipe(z.array(z.int())),
  // Each is checked by itself, so that the first bad one ends the reading.
  inputs: z.array(z.unknown()).max(LIMITS.replayInputs),
});
const inputSchema = z.looseObject({
  tick: z.int().min(0).max(LIMITS.replayTicks),
  player: playerNumber,
  type: z.enum(["command", "nuke"]),
});

export interface PartyReplay {
  readonly problems: readonly Problem[];
  readonly recording?: Recording<PartyAction>;
  /** The world file inside it. */
  readonly embeddedMap?: Uint8Array;
}

const refusal = (code: string, ...messages: string[]): PartyReplay => ({
  problems: messages.slice(0, PROBLEMS_MAX).map((message) => problem("error", `replay/${code}`, message)),
});

/** An input, or what is wrong with it. */
function readInput(entry: unknown): Input<PartyAction> | string {
  const { data, error } = inputSchema.safeParse(entry, { reportInput: true });
  if (!data) return error.issues[0].path.length > 0 ? explainIssues(error.issues)[0].message : "it must be an object";
  const { tick, player, type, ...payload } = data;
  const parsed = type === "nuke" ? { action: NUKE } : parseCommand(payload);
  return "error" in parsed ? parsed.error : { tick, player, action: parsed.action };
}

function readFields(json: unknown): PartyReplay {
  const { data, error } = replaySchema.safeParse(json, { reportInput: true });
  if (!data) return refusal("bad-value", ...explainIssues(error.issues).map(({ message }) => message));
  const { players, permutation } = data;
  const colorCount = inColorOrder(players.map(({ color }) => color)).length;
  if (!isPermutation(permutation, colorCount)) {
    return refusal("bad-value", `the permutation must hold each number from 0 to ${colorCount - 1} once`);
  }
  if (new Set(players.map(({ number }) => number)).size < players.length) {
    return refusal("bad-value", "two players have the same number");
  }
  const inputs: Input<PartyAction>[] = [];
  for (const [index, entry] of data.inputs.entries()) {
    const input = readInput(entry);
    if (typeof input === "string") return refusal("bad-input", `in inputs[${index}], ${input}`);
    inputs.push(input);
  }
  inputs.sort(byOrderOfPlay);
  return {
    problems: [],
    recording: { lineup: { players, permutation }, inputs },
    embeddedMap: new TextEncoder().encode(data.world),
  };
}

/** Never throws. */
export function readReplay(bytes: Uint8Array): PartyReplay {
  if (bytes.length > LIMITS.replayBytes)
    return refusal("too-big", `a replay may have ${LIMITS.replayBytes / 2 ** 20} MiB`);
  let json: { format?: unknown; version?: unknown } | null;
  try {
    json = JSON.parse(decodeText(bytes).text);
  } catch (error) {
    return refusal("bad-json", `this is not JSON: ${error instanceof Error ? error.message : error}`);
  }
  if (json?.format !== REPLAY_FORMAT) return refusal("not-a-replay", `a party replay has "format": "${REPLAY_FORMAT}"`);
  if (json.version !== REPLAY_VERSION) {
    return refusal(
      "other-version",
      `this version of lixrace reads only party replays with "version": ${REPLAY_VERSION}`,
    );
  }
  return readFields(json);
}

/** One player or input a line, so that a replay can be read and compared. */
export function writeReplay(world: Uint8Array, { lineup, inputs }: Recording): Uint8Array {
  const lines = <T>(entries: readonly T[], fieldsOf: (entry: T) => unknown): string =>
    `[${joinMany(entries, (entry) => `\n    ${JSON.stringify(fieldsOf(entry))}`, ",")}\n  ]`;
  const fields = [
    `"format": "${REPLAY_FORMAT}"`,
    `"version": ${REPLAY_VERSION}`,
    `"players": ${lines(lineup.players, (player) => player)}`,
    `"permutation": ${JSON.stringify(lineup.permutation)}`,
    `"inputs": ${lines(inputs.toSorted(byOrderOfPlay), ({ tick, player, action }) => ({ tick, player, ...action }))}`,
    `"world": ${JSON.stringify(decodeText(world).text)}`,
  ];
  return new TextEncoder().encode(`{\n  ${fields.join(",\n  ")}\n}\n`);
}
