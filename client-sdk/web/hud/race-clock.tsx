import type { JSX } from "preact";
import { type Race, TICKS_PER_SECOND } from "../../sdk/index.js";
import { clockTime, exactTime } from "../words.js";

interface Reading {
  readonly time: string;
  readonly note: string;
  readonly tone?: "urgent" | "solved";
}

function readClock(race: Race, soloNote: string): Reading {
  const { teams, raceRule, overtimeTicks } = race.setup;
  const time = clockTime(race.tick);
  if (teams.length === 1) {
    return race.solvedTick === undefined
      ? { time, note: soloNote }
      : { time: exactTime(race.solvedTick), note: soloNote, tone: "solved" };
  }
  if (race.timeIsUp) return { time, note: "Exits closed", tone: "urgent" };
  if (race.overtimeHasBegun) {
    // Rounded up, so that it shows 0:00 only when the exits close.
    return { time: clockTime(race.overtimeTicksLeft + TICKS_PER_SECOND - 1), note: "Overtime!", tone: "urgent" };
  }
  return { time, note: raceRule ? "First exit wins" : `Overtime ${clockTime(overtimeTicks)}` };
}

/** `soloNote` stands where a race of several colors shows its overtime. */
export function RaceClock({ race, soloNote }: { race: Race | undefined; soloNote: string }): JSX.Element | null {
  if (!race) return null;
  const { time, note, tone } = readClock(race, soloNote);
  return (
    <div class="race-clock" data-tone={tone} role="timer">
      <b>{time}</b>
      <small>{note}</small>
    </div>
  );
}
