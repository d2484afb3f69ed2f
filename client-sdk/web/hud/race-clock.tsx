import type { JSX } from "preact";
import { type Race, TICKS_PER_SECOND } from "../../sdk/index.js";
import { clockTime, exactTime } from "../words.js";

interface Reading {
  readonly time: string;
  readonly note: string;
  readonly tone?: "urgent" | "solved";
}

function readClock(race: Race, recordTicks: number | undefined): Reading {
  const { teams, raceRule, overtimeTicks } = race.setup;
  const time = clockTime(race.tick);
  if (teams.length === 1) {
    const note = recordTicks === undefined ? "Time trial" : `Record ${exactTime(recordTicks)}`;
    return race.solvedTick === undefined ? { time, note } : { time: exactTime(race.solvedTick), note, tone: "solved" };
  }
  if (race.timeIsUp) return { time, note: "Exits closed", tone: "urgent" };
  if (race.overtimeHasBegun) {
    // Rounded up, so that it shows 0:00 only when the exits close.
    return { time: clockTime(race.overtimeTicksLeft + TICKS_PER_SECOND - 1), note: "Overtime!", tone: "urgent" };
  }
  return { time, note: raceRule ? "First exit wins" : `Overtime ${clockTime(overtimeTicks)}` };
}

export function RaceClock({ race, recordTicks }: { race: Race | undefined; recordTicks?: number }): JSX.Element | null {
  if (!race) return null;
  const { time, note, tone } = readClock(race, recordTicks);
  return (
    <div class="race-clock" data-tone={tone} role="timer">
      <b>{time}</b>
      <small>{note}</small>
    </div>
  );
}
