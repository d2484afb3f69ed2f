import { FastForward, Minus, Pause, Play, Plus, Rewind, SkipBack, StepBack, StepForward } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { TICKS_PER_SECOND } from "../../sdk/index.js";
import { useRefresh } from "../cell.js";
import { Tool } from "../hud/tool.js";
import { useHotkeys } from "../ui/hooks.js";
import type { Projector } from "./projector.js";

const JUMP_SECONDS = 5;

/** Draws the component again whenever the projector moves or is set. */
export function useProjector(projector: Projector): void {
  const refresh = useRefresh();
  useLayoutEffect(() => projector.onChange(refresh), [projector, refresh]);
}

interface TransportProps {
  readonly projector: Projector;
  /** Space is the stage's while a color is played. */
  readonly pausesOnSpace?: boolean;
  onRewind?(): void;
}

/** Pause, single steps, jumps and speed, by button and by key. */
export function Transport({ projector, pausesOnSpace, onRewind }: TransportProps): JSX.Element {
  const { timeline, speed } = projector;
  const isPlaying = !projector.isPaused && !projector.isAtEnd;
  const rewind = (ticks: number): void => {
    projector.seek(timeline.tick - ticks);
    onRewind?.();
  };
  const toStart = (): void => rewind(timeline.tick);
  const jumpBack = (): void => rewind(JUMP_SECONDS * TICKS_PER_SECOND);
  const jumpAhead = (): void => projector.seek(timeline.tick + JUMP_SECONDS * TICKS_PER_SECOND);
  const stepBack = (): void => {
    projector.setPaused(true);
    rewind(1);
  };
  const stepAhead = (): void => {
    projector.setPaused(true);
    projector.step();
  };
  const toggle = (): void => {
    projector.setPaused(!projector.isPaused && !projector.isAtEnd);
    if (projector.isAtEnd) toStart();
  };
  const slower = (): void => projector.shiftSpeed(-1);
  const faster = (): void => projector.shiftSpeed(1);
  useHotkeys({ KeyJ: jumpBack, Comma: stepBack, Period: stepAhead, KeyL: jumpAhead }, { repeats: true });
  useHotkeys({
    Home: toStart,
    KeyP: toggle,
    KeyK: toggle,
    Space: pausesOnSpace ? toggle : undefined,
    BracketLeft: slower,
    BracketRight: faster,
  });
  return (
    <div class="transport">
      <Tool compact label="To the start" hotkey="Home" icon={<SkipBack />} onUse={toStart} />
      <Tool compact label={`Back ${JUMP_SECONDS} seconds`} hotkey="J" icon={<Rewind />} onUse={jumpBack} />
      <Tool compact label="Back one tick" hotkey="," icon={<StepBack />} onUse={stepBack} />
      <Tool
        compact
        label={isPlaying ? "Pause" : "Play"}
        hotkey="P"
        icon={isPlaying ? <Pause /> : <Play />}
        onUse={toggle}
      />
      <Tool compact label="Ahead one tick" hotkey="." icon={<StepForward />} onUse={stepAhead} />
      <Tool compact label={`Ahead ${JUMP_SECONDS} seconds`} hotkey="L" icon={<FastForward />} onUse={jumpAhead} />
      <Tool compact label="Slower" hotkey="[" icon={<Minus />} onUse={slower} />
      <span class="speed" title="Speed">
        {speed}×
      </span>
      <Tool compact label="Faster" hotkey="]" icon={<Plus />} onUse={faster} />
    </div>
  );
}
