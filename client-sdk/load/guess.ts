import { type Action, type AnyAction, DIRECTIONS, type MatchState, type SeededRandom, SKILLS } from "../sdk/index.js";

/** An input that the rules may well take, chosen from the state alone: a skill that is left, or a step. */
export function guessAction(state: MatchState, color: string, random: SeededRandom): Action {
  const team = state.teams.get(color);
  const skills = SKILLS.filter((skill) => team?.skills.get(skill) !== 0);
  const action: AnyAction =
    state.map.kind === "party"
      ? { type: "command", verb: "step", direction: random.pick(DIRECTIONS) }
      : {
          type: "assign",
          lix: random.below((team?.out ?? 0) + (team?.points ?? 0)),
          skill: random.pick(skills.length > 0 ? skills : SKILLS),
        };
  return action;
}
