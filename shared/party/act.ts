import { actAsMember } from "./combat-context.js";
import type { Command, ControlMode } from "./commands.js";
import { CombatContext } from "./context.js";
import { NONE } from "./grid.js";
import { type Outcome, refused } from "./outcomes.js";
import { actAsParty } from "./party-context.js";
import { type Situation, tokensOf } from "./state.js";

/** Carries out one command, in place. Time, exits and scores are the course's business. */
export function act(situation: Situation, command: Command): Outcome {
  if (command.verb === "mode") return switchMode(situation, command.mode, command.member);
  const context = CombatContext.of(situation);
  return context ? actAsMember(situation, context, command) : actAsParty(situation, command);
}

/** K1. It is no action: it takes no time, and gives the enemies no turn. */
function switchMode({ party }: Situation, mode: ControlMode, member: number | undefined): Outcome {
  if (member !== undefined) {
    const isAtHand = party.hp[member] > 0 && tokensOf(party)?.members[member] !== NONE;
    if (!isAtHand) return refused("no-such-member", "That member is not with the party.");
    party.chosen = member;
  }
  party.mode = mode;
  return { code: "success", message: `The party is in ${mode} mode.`, acted: false };
}
