import { randomBytes } from "node:crypto";
import type { Logger } from "pino";
import { Refusal } from "../../refusal.js";
import type { Cluster, OwnHost, RoomHost } from "../../rooms/cluster.js";
import { REDIS_FAULT, RedisConnection } from "./connection.js";
import { RedisDirectory } from "./directory.js";
import { type Beat, type Call, Peer } from "./peer.js";

const BEAT_MS = 1000;
/** After this many, a process counts as dead, and its listings go. */
const MISSED_BEATS_MAX = 5;
/** Once Redis has lost the listings, the others need a beat to write theirs. Until then, live rooms would seem gone. */
const SETTLING_BEATS = 2;

/** Without a call, it is the greeting of a process that has just started. */
interface Message {
  readonly from: string;
  readonly call?: Call;
}

const channelOf = (processId: string): string => `lixrace:process:${processId}`;

/** Rejects with a `SettingError` if Redis cannot be reached. */
export async function joinCluster(url: string, logger: Logger, beatMs: number = BEAT_MS): Promise<Cluster> {
  return new RedisCluster(await RedisConnection.open(url, logger), logger, beatMs);
}

/** Each process beats once a second. That tells the others of it, tries Redis, and mends what Redis has missed. */
class RedisCluster implements Cluster {
  readonly processId = randomBytes(6).toString("hex");
  readonly directory: RedisDirectory;
  private readonly peers = new Map<string, Peer>();
  private own!: OwnHost;
  private beats = { sent: 0, stored: 0 };
  /** The beats that have yet to succeed before the directory can be trusted. */
  private beatsOwed = 1;
  private mustListAgain = false;
  private timer: NodeJS.Timeout | undefined;
  private hasLeft = false;

  constructor(
    private readonly connection: RedisConnection,
    private readonly logger: Logger,
    private readonly beatMs: number,
  ) {
    this.directory = new RedisDirectory(connection, this.processId);
    connection.onDrop(() => this.noteFault());
    connection.subscriber.on("message", (_, text: string) => {
      this.receive(text).catch((err) => logger.warn({ err }, "could not read a message of another process"));
    });
  }

  get fault(): string | undefined {
    return this.beatsOwed > 0 ? REDIS_FAULT : undefined;
  }

  pickHost(): RoomHost {
    const own = this.own.takesRooms ? this.own.roomsInUse : Number.POSITIVE_INFINITY;
    const emptier = [...this.peers.values()].filter(({ takesRooms, rooms }) => takesRooms && rooms < own);
    const [emptiest] = emptier.sort((a, b) => a.rooms - b.rooms);
    if (!emptiest) return this.own;
    // Counted here until its next beat, so that a burst of rooms is spread too.
    emptiest.rooms++;
    return emptiest.host;
  }

  hostOf(processId: string): RoomHost {
    return processId === this.processId ? this.own : this.peerOf(processId).host;
  }

  hosts(): RoomHost[] {
    return [this.own, ...[...this.peers.values()].map(({ host }) => host)];
  }

  async join(own: OwnHost): Promise<void> {
    this.own = own;
    await this.keepBeating();
    await Promise.all([...this.peers.keys()].map((processId) => this.send(processId)));
  }

  async leave(): Promise<void> {
    this.hasLeft = true;
    clearTimeout(this.timer);
    // If this fails, the others sweep.
    await this.directory.sweep(this.processId).catch(() => {});
    this.connection.close();
  }

  private async keepBeating(): Promise<void> {
    try {
      await this.beat();
    } catch (err) {
      if (!(err instanceof Refusal)) this.logger.error({ err }, "a beat failed");
      this.noteFault();
    }
    if (!this.hasLeft) this.timer = setTimeout(() => void this.keepBeating(), this.beatMs);
  }

  private async beat(): Promise<void> {
    const { connection, directory, own, beats } = this;
    // It changes nothing on a connection that has subscribed, but shows that it still answers.
    await connection.run(() => connection.subscriber.subscribe(channelOf(this.processId)));
    if (this.hasLeft) return;
    const known = [...this.peers.keys()];
    const beat: Beat = { count: ++beats.sent, takesRooms: own.takesRooms, rooms: own.roomsInUse };
    const { before, wasSwept, others } = await directory.exchangeBeats(JSON.stringify(beat));
    const isForgotten = (before === null ? 0 : (JSON.parse(before) as Beat).count) < beats.stored;
    this.mustListAgain ||= isForgotten;
    // Unless another process has taken this one for dead, Redis has restarted, or a replica that lagged has taken over.
    if (isForgotten && !wasSwept) this.beatsOwed = 1 + SETTLING_BEATS;
    beats.stored = beat.count;
    await this.follow(others, known);
    await directory.repeatFailedWrites();
    if (this.mustListAgain) await own.listAgain();
    this.mustListAgain = false;
    this.beatsOwed = Math.max(0, this.beatsOwed - 1);
    connection.noteSuccess();
  }

  /** `known` are the peers from before the beats were read: a later one may be missing from them. */
  private async follow(beats: ReadonlyMap<string, string>, known: readonly string[]): Promise<void> {
    for (const processId of known) {
      if (!beats.has(processId)) this.forget(processId);
    }
    for (const [processId, text] of beats) {
      const peer = this.peerOf(processId);
      peer.noteBeat(text);
      if (peer.missedBeats < MISSED_BEATS_MAX || !(await this.directory.sweep(processId, text))) continue;
      this.logger.warn({ processId }, "another process has stopped answering");
      this.forget(processId);
    }
  }

  private noteFault(): void {
    this.beatsOwed ||= 1;
    for (const peer of this.peers.values()) peer.stopWaiting();
  }

  private peerOf(processId: string): Peer {
    const peer = this.peers.get(processId) ?? new Peer(this.own, (call) => this.send(processId, call), this.logger);
    this.peers.set(processId, peer);
    return peer;
  }

  private forget(processId: string): void {
    this.peers.get(processId)?.stopWaiting();
    this.peers.delete(processId);
  }

  /** Says whether the process was listening. */
  private async send(processId: string, call?: Call): Promise<boolean> {
    const text = JSON.stringify({ from: this.processId, call } satisfies Message);
    return (await this.connection.run((redis) => redis.publish(channelOf(processId), text)).catch(() => 0)) > 0;
  }

  private async receive(text: string): Promise<void> {
    const { from, call }: Message = JSON.parse(text);
    const peer = this.peerOf(from);
    if (call) await peer.receive(call);
  }
}
