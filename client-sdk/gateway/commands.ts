// What Lix has no button for.
import { BOT_LEVELS, PLAYER_COLORS, PLAYLIST_LENGTH_MAX, parseGroupCode } from "../sdk/index.js";
import { Declined } from "./declined.js";
import type { LixPlayer } from "./player.js";
import type { LixSeat } from "./seat.js";

const MAPS_SHOWN = 5;

interface ChatCommand {
  readonly group: "Rooms" | "Anyone" | "Host";
  /** What follows the command's name. Brackets mark what may be left out. */
  readonly takes?: string;
  readonly does: string;
  run(player: LixPlayer, words: string): unknown;
}

export const COMMANDS: Readonly<Record<string, ChatCommand>> = {
  join: {
    group: "Rooms",
    takes: "CODE",
    does: "enters the room with that code, also a private one",
    run(player, words) {
      const code = parseGroupCode(words.split("/").at(-1) ?? "");
      if (!code) throw new Declined("A room's code has six letters and digits.");
      return player.join(code);
    },
  },
  private: {
    group: "Rooms",
    does: "opens a room that only its code leads to",
    run: (player) => player.open({ private: true }),
  },
  trial: {
    group: "Rooms",
    takes: "[MAP]",
    does: "opens a time trial for you alone, by default on the map of your room",
    run: async (player, words) => player.open({ solo: true, map: words ? await findMap(player, words) : player.mapId }),
  },
  back: {
    group: "Rooms",
    does: "takes the seat that you had when you left a match or lost the connection",
    run: (player) => player.goBack(),
  },
  link: {
    group: "Anyone",
    takes: "CODE",
    does: "makes you the player whose link code this is, so that ratings and records count",
    run: (player, words) => player.link(words),
  },
  room: {
    group: "Anyone",
    does: "tells the room's code, its host, and whether the match is rated",
    run({ seat, screen }) {
      const { code, rated, unratedReason } = seat.match.state;
      const host = seat.names.get(seat.hostId ?? "") ?? "nobody";
      screen.say(`Room ${code}, hosted by ${host}. ${rated ? "Rated." : unratedReason} Browsers join at ${seat.link}`);
    },
  },
  resign: {
    group: "Anyone",
    does: "nukes your color, also from the lobby screen",
    async run({ seat }) {
      const answer = await seat.match.nuke();
      if (!answer.accepted) throw new Declined(answer.message);
    },
  },
  report: {
    group: "Anyone",
    takes: "NAME[, REASON]",
    does: "tells the server's operators of someone, with the recent chat",
    async run({ seat, screen }, words) {
      const [name, ...reason] = words.split(",");
      const answer = await seat.match.request("report", { player: findName(seat.names, name), reason: reason.join() });
      if (answer.accepted) screen.say("Your report has been sent.");
    },
  },
  help: { group: "Anyone", takes: "[COMMAND]", does: "lists the commands, or explains one", run: help },
  map: {
    group: "Host",
    takes: "MAP",
    does: "picks one of the server's maps by words of its title, author or path",
    async run(player, words) {
      const { seat } = player;
      const id = await findMap(player, words);
      seat.inLobby(() => seat.match.setMap(id));
    },
  },
  playlist: {
    group: "Host",
    takes: "[MAP, MAP...]",
    does: "plays these maps in turn; alone, it ends the playlist",
    async run(player, words) {
      const { seat } = player;
      const names = words.split(",").filter((part) => part.trim());
      if (names.length > PLAYLIST_LENGTH_MAX) throw new Declined(`A playlist has ${PLAYLIST_LENGTH_MAX} maps at most.`);
      const ids: string[] = [];
      for (const name of names) ids.push(await findMap(player, name));
      seat.inLobby(() => seat.match.setPlaylist(ids));
    },
  },
  bot: {
    group: "Host",
    takes: `[${BOT_LEVELS.join("|")}] [COLOR]`,
    does: "adds a bot",
    run({ seat }, words) {
      const given = words.toLowerCase().split(" ").filter(Boolean);
      const level = BOT_LEVELS.find((name) => given.includes(name));
      const color = PLAYER_COLORS.find((name) => given.includes(name));
      if (given.some((word) => word !== level && word !== color)) {
        throw new Declined(`A bot is ${BOT_LEVELS.join(", ")}, and may be ${PLAYER_COLORS.join(", ")}.`);
      }
      seat.inLobby(() => seat.match.addBot(level, color));
    },
  },
  kick: personCommand("removes a person or a bot", (seat, id) => seat.inLobby(() => seat.match.kick(id))),
  unbar: {
    group: "Host",
    takes: "NAME",
    does: "lets someone who was removed come back",
    async run({ seat, screen }, words) {
      const answer = await seat.match.request("unbar", { player: findName(new Map(seat.match.state.barred), words) });
      if (answer.accepted) screen.say("They may come back.");
    },
  },
  watch: personCommand("moves a player to the observers", (seat, id) =>
    seat.inLobby(() => seat.match.moveToSpectators(id)),
  ),
  lock: lockCommand(true, "lets nobody new in"),
  unlock: lockCommand(false, "lets people in again"),
  start: {
    group: "Host",
    does: "starts a match of bots alone, which you observe",
    run({ seat }) {
      if (seat.match.color) throw new Declined("A player starts by pressing Ready.");
      seat.inLobby(() => seat.match.ready());
    },
  },
  end: { group: "Host", does: "ends the match by nuking every color", run: ({ seat }) => seat.match.end() },
};

/** `line` begins with a slash. It never reaches the room, as a mistyped one may hold a link code. */
export function runCommand(player: LixPlayer, line: string): unknown {
  const [, name = "", words = ""] = /^\/(\S*)\s*(.*)$/.exec(line) ?? [];
  const command = commandNamed(name);
  if (words === "" && /^[A-Z]/.test(command.takes ?? "")) throw new Declined(describe(name.toLowerCase()));
  return command.run(player, words);
}

function commandNamed(name: string): ChatCommand {
  if (!Object.hasOwn(COMMANDS, name.toLowerCase())) throw new Declined("There is no such command. /help lists them.");
  return COMMANDS[name.toLowerCase()];
}

function usage(name: string): string {
  return `/${name} ${COMMANDS[name].takes ?? ""}`.trim();
}

function describe(name: string): string {
  return `${usage(name)} ${COMMANDS[name].does}.`;
}

/** Lix shows only the last few lines of chat. */
function help({ screen }: LixPlayer, words: string): void {
  const name = words.replace("/", "").toLowerCase();
  if (name !== "" && commandNamed(name)) {
    screen.say(describe(name));
    return;
  }
  for (const group of new Set(Object.values(COMMANDS).map(({ group }) => group))) {
    const names = Object.keys(COMMANDS).filter((name) => COMMANDS[name].group === group);
    screen.say(`${group}: ${names.map(usage).join("  ")}`);
  }
}

function personCommand(does: string, act: (seat: LixSeat, id: string) => void): ChatCommand {
  return { group: "Host", takes: "NAME", does, run: ({ seat }, words) => act(seat, findName(seat.names, words)) };
}

function lockCommand(locked: boolean, does: string): ChatCommand {
  return {
    group: "Host",
    does,
    async run({ seat, screen }) {
      const answer = await seat.match.request("lock", { locked });
      if (answer.accepted) screen.say(`The room is ${locked ? "locked" : "open"}.`);
    },
  };
}

/** The session id of whoever has that name, or is alone in having one that begins so. */
function findName(names: ReadonlyMap<string, string>, words: string): string {
  const typed = words.trim().toLowerCase();
  const alike = [...names].filter(([, name]) => name.toLowerCase().startsWith(typed));
  const exact = alike.filter(([, name]) => name.toLowerCase() === typed);
  const found = exact.length > 0 ? exact : alike;
  if (found.length === 1) return found[0][0];
  throw new Declined(found.length === 0 ? "Nobody has that name." : "Several names begin so. Type the whole name.");
}

async function findMap({ client }: LixPlayer, words: string): Promise<string> {
  const typed = words.trim();
  const alike = await client.api.maps({ kind: "lix", q: typed });
  const exact = alike.filter(({ id, title }) => id === typed || title.toLowerCase() === typed.toLowerCase());
  const found = exact.length > 0 ? exact : alike;
  if (found.length === 1) return found[0].id;
  if (found.length === 0) throw new Declined(`No map fits "${typed}".`);
  const some = found.slice(0, MAPS_SHOWN).map(({ id }) => id);
  throw new Declined(`${found.length} maps fit "${typed}". Add a word, or give a path such as ${some.join(", ")}`);
}
