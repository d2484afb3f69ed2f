import { randomInt } from "node:crypto";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { GROUP_CODE_ALPHABET, GROUP_CODE_LENGTH } from "../../shared/protocol/messages.js";
import type { GroupRecord } from "../match/index.js";
import type { Store } from "../store/store.js";

const RECORD_VERSION = 1;
/** Between two writes of one group, however much its people chat. A crash can lose that much. */
const PAUSE_MS = 250;

export function drawCode(): string {
  const draw = (): string => GROUP_CODE_ALPHABET[randomInt(GROUP_CODE_ALPHABET.length)];
  return Array.from({ length: GROUP_CODE_LENGTH }, draw).join("");
}

export function writeRecord(record: GroupRecord): string {
  return JSON.stringify({ version: RECORD_VERSION, ...record });
}

/** Undefined if the row is damaged, or from a newer lixrace. */
export function readRecord(code: string, json: string, logger: Logger): GroupRecord | undefined {
  try {
    const { version, mapId, options, group }: GroupRecord & { version: unknown } = JSON.parse(json);
    const hasLists = [group.members, group.chat, group.bars].every(Array.isArray);
    if (version === RECORD_VERSION && group.code === code && hasLists && options) return { mapId, options, group };
    throw new RangeError(`it is no group of version ${RECORD_VERSION}`);
  } catch (err) {
    logger.error({ err, code }, "a stored group cannot be read");
    return undefined;
  }
}

export interface SavedRoom {
  readonly id: string;
  readonly code: string;
  readonly record: GroupRecord;
  readonly logger: Logger;
  /** The group has gone to another room, which alone can write it now. */
  onSuperseded(): void;
}

/** Keeps a room's group stored, by one write at a time that is tried until it holds. */
export class GroupSaver {
  private isChanged = false;
  private isStopped = false;
  private isAtWork = false;
  private writing: Promise<void> | undefined;

  /** `stored` is what the room's row holds, if that is known. */
  constructor(
    private readonly groups: Store["groups"],
    private readonly room: SavedRoom,
    private stored?: string,
  ) {}

  get isSaved(): boolean {
    return this.isStopped || !(this.isChanged || this.writing);
  }

  noteChange(): void {
    this.isChanged = true;
    if (!this.isAtWork) void this.work();
  }

  /** Writes at once, even if nothing has changed, and so finds out whether the group is still this room's. */
  async saveNow(): Promise<void> {
    while (this.writing) await this.writing;
    this.stored = undefined;
    await this.save();
  }

  stop(): void {
    this.isStopped = true;
  }

  private async work(): Promise<void> {
    this.isAtWork = true;
    await nextTurn();
    while (this.isChanged && !this.isStopped) {
      await (this.writing ?? this.save());
      await sleep(PAUSE_MS, undefined, { ref: false });
    }
    this.isAtWork = false;
  }

  private save(): Promise<void> {
    this.isChanged = false;
    this.writing = this.write()
      .catch((err) => {
        this.room.logger.debug({ err }, "could not store the group");
        this.noteChange();
      })
      .finally(() => {
        this.writing = undefined;
      });
    return this.writing;
  }

  private async write(): Promise<void> {
    const { id, code, record } = this.room;
    const json = writeRecord(record);
    if (this.isStopped || json === this.stored) return;
    // A match that an earlier release has journaled comes without a row.
    if ((await this.groups.save(code, id, json)) || (await this.groups.create(code, id, json))) {
      this.stored = json;
    } else {
      this.stop();
      this.room.onSuperseded();
    }
  }
}
