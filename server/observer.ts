import type { Logger } from "pino";
import type { MatchObserver } from "./match/index.js";
import type { Metrics } from "./metrics.js";

/** Turns what happens in the matches into figures and lines of the log. */
export function observe(metrics: Metrics, logger: Logger): MatchObserver {
  return {
    inputAccepted(late) {
      metrics.inputs.inc();
      if (late) metrics.lateInputs.inc();
    },
    rejected: (code) => metrics.rejected.inc({ code }),
    desync(matchId) {
      metrics.desyncs.inc();
      logger.warn({ matchId }, "a replica reported a wrong checksum");
    },
    phaseChanged(matchId, phase, reason) {
      if (phase === "finished") metrics.matches.inc();
      logger.info({ matchId, phase, reason }, "phase changed");
    },
    person(matchId, event, { sessionId, name, playerId, network }) {
      logger.info({ matchId, sessionId, player: playerId, playerName: name, address: network }, `player ${event}`);
    },
  };
}
