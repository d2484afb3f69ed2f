import type { Logger } from "pino";
import { REFUSALS } from "../../shared/protocol/refusals.js";
import type { MapLibrary } from "../maps/library.js";
import type { SavedMatch } from "../match/index.js";
import { Refusal } from "../refusal.js";
import type { Store } from "../store/store.js";
import type { LocalHost } from "./host.js";
import { giveUp } from "./room.js";

const CLAIM_EVERY_MS = 1000;
const RETRY_MS = 5000;

/** Rebuilds the matches that no process runs any more. */
export class Recovery {
  /** Settles when those that the process found at its start are rebuilt. */
  firstPass: Promise<void> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private isStopped = false;

  constructor(
    private readonly store: Store,
    private readonly library: MapLibrary,
    private readonly host: LocalHost,
    private readonly logger: Logger,
  ) {}

  start(): void {
    this.firstPass = this.claim();
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }

  private async claim(): Promise<void> {
    await Promise.all((await this.store.claimOrphans()).map((saved) => this.rebuild(saved)));
    if (!this.isStopped) this.timer = setTimeout(() => void this.claim(), CLAIM_EVERY_MS);
  }

  private async rebuild(saved: SavedMatch): Promise<void> {
    const { matchId } = saved.header;
    try {
      const map = await this.library.loadSource(saved.header.map, saved.source);
      if (this.isStopped) saved.log.release();
      else await this.host.rebuild(saved, map);
    } catch (err) {
      this.logger.error({ err, matchId }, "could not rebuild a match");
      // A store or a map worker that is busy is no fault of the match's.
      if (this.isStopped || (err instanceof Refusal && REFUSALS[err.code].retry)) {
        setTimeout(() => saved.log.release(), RETRY_MS).unref();
      } else if (!giveUp(saved, err)) {
        this.logger.error({ matchId }, "a match is set aside");
      }
    }
  }
}
