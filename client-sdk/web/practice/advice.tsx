import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { type AnyAction, type Input, TICKS_PER_SECOND } from "../../sdk/index.js";
import { NoteButton } from "../hud/bar-button.js";
import { kindOf } from "../kinds.js";
import { useRefresh } from "../ui/hooks.js";
import { Timeline } from "../watch/timeline.js";
import type { LocalRun } from "./local-run.js";
import type { SearchNews, SearchRequest } from "./search-worker.js";

type Advice =
  | { readonly step: "searching"; readonly share: number }
  | { readonly step: "failed" | "none found" | "nothing to do" }
  | { readonly step: "move"; readonly input: Input; readonly ticksSkipped: number };

/** Asks the solver for one player's way on from the present tick. What it says holds until the course moves. */
export class Adviser {
  private said: { readonly advice: Advice; readonly checksum: number } | undefined;
  /** The last way that was found. As long as the player keeps to it, its moves are the hints. */
  private way: Timeline | undefined;
  private worker: Worker | undefined;

  constructor(
    private readonly run: LocalRun,
    private readonly player: number,
    private readonly changed: () => void,
  ) {}

  get advice(): Advice | undefined {
    return this.said?.advice;
  }

  /** The move to point out on the stage. */
  readonly move = (): AnyAction | undefined =>
    this.advice?.step === "move" ? (this.advice.input.action as AnyAction) : undefined;

  /** Goes on to the tick before the next move, and stops there. */
  readonly hint = (): void =>
    this.withWay(([input]) => {
      const { run } = this;
      const before = run.timeline.tick;
      run.timeline.takeBack(this.player);
      if (input) run.seek(input.tick - 1);
      this.say(input ? { step: "move", input, ticksSkipped: run.timeline.tick - before } : { step: "nothing to do" });
    });

  readonly makeMove = (): void => {
    const action = this.move();
    if (action) this.run.act(this.player, action);
  };

  readonly playWholeRun = (): void =>
    this.withWay((inputs) => {
      this.drop();
      this.run.playOut(this.player, inputs);
    });

  readonly drop = (): void => {
    this.worker?.terminate();
    this.worker = undefined;
    this.said = undefined;
    this.changed();
  };

  dropIfOutdated(): void {
    if (this.said && this.said.checksum !== this.run.timeline.course.checksum()) this.drop();
  }

  private say(advice: Advice): void {
    this.said = { advice, checksum: this.run.timeline.course.checksum() };
    this.changed();
  }

  /** Calls `use` with the player's moves from here on, once there is a way. */
  private withWay(use: (inputs: readonly Input[]) => void): void {
    const { course, tick, inputs } = this.run.timeline;
    const { lineup } = course.race.setup;
    const later = (way: Timeline): Input[] => way.inputs.filter((input) => input.tick > tick);
    this.run.setPaused(true);
    if (this.way?.seek(tick).checksum() === course.checksum()) {
      use(later(this.way));
      return;
    }
    if (this.advice?.step === "searching") return;
    this.worker = new Worker(new URL("./search-worker.ts", import.meta.url), { type: "module" });
    this.worker.onerror = () => this.say({ step: "failed" });
    this.worker.onmessage = ({ data: news }: MessageEvent<SearchNews>) => {
      if ("share" in news) return this.say({ step: "searching", share: news.share });
      this.drop();
      if (!news.inputs) return this.say({ step: "none found" });
      const played = inputs.filter((input) => input.tick <= tick);
      this.way = new Timeline(course.map, { lineup, inputs: [...played, ...news.inputs] });
      use(later(this.way));
    };
    const { color } = lineup.players[this.player];
    const request = { kind: course.map.kind, map: course.map.pack(), lineup, course: course.serialize(), color };
    this.worker.postMessage(request satisfies SearchRequest);
    this.say({ step: "searching", share: 0 });
  }
}

export function useAdviser(run: LocalRun, player: number): Adviser {
  const refresh = useRefresh();
  const adviser = useMemo(() => new Adviser(run, player, refresh), [run, player]);
  useLayoutEffect(() => {
    const stop = run.onChange(() => adviser.dropIfOutdated());
    return () => {
      stop();
      adviser.drop();
    };
  }, [adviser]);
  return adviser;
}

const FINAL_WORDS = {
  failed: "The solver has stopped on an error.",
  "none found": "The solver found no way from here. There may still be one, or rewind and ask again.",
  "nothing to do": "Nothing more to do: let it run.",
};

export function AdviceNote({ adviser, map }: { adviser: Adviser; map: { kind: string } }): JSX.Element | null {
  const { advice } = adviser;
  if (!advice) return null;
  return (
    <p class="note low" role="status">
      {advice.step === "searching" ? (
        <>
          Searching <progress aria-label="Search" value={advice.share} />{" "}
          <NoteButton label="Stop" onUse={adviser.drop} />
        </>
      ) : advice.step === "move" ? (
        <>
          <span>
            {advice.ticksSkipped > 0 && `${(advice.ticksSkipped / TICKS_PER_SECOND).toFixed(1)} s later: `}
            {kindOf(map).describeMove(advice.input.action as AnyAction)}
          </span>
          <NoteButton label="Do it" onUse={adviser.makeMove} />
          <NoteButton label="Show all" onUse={adviser.playWholeRun} />
        </>
      ) : (
        FINAL_WORDS[advice.step]
      )}
    </p>
  );
}
