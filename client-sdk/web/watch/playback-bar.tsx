import { FastForward, Minus, Pause, Play, Plus, Rewind, SkipBack, StepBack, StepForward } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { TICKS_PER_SECOND } from "../../sdk/index.js";
import { useRefresh } from "../cell.js";
import { BarButton } from "../hud/bar-button.js";
import { useHotkeys } from "../ui/hooks.js";
import type { TimelinePlayer } from "./timeline-player.js";

const JUMP_SECONDS = 5;

/** Draws the component again whenever the playback moves or is set. */
export function usePlayback(playback: TimelinePlayer): void {
  const refresh = useRefresh();
  useLayoutEffect(() => playback.onChange(refresh), [playback, refresh]);
}

interface PlaybackBarProps {
  readonly playback: TimelinePlayer;
  /** Space is the stage's while a color is played. */
  readonly pausesOnSpace?: boolean;
  onRewind?(): void;
}

/** Pause, single steps, jumps and speed, by button and by key. */
export function PlaybackBar({ playback, pausesOnSpace, onRewind }: PlaybackBarProps): JSX.Element {
  const { timeline, speed } = playback;
  const isPlaying = !playback.isPaused && !playback.isAtEnd;
  const rewind = (ticks: number): void => {
    playback.seek(timeline.tick - ticks);
    onRewind?.();
  };
  const toStart = (): void => rewind(timeline.tick);
  const jumpBack = (): void => rewind(JUMP_SECONDS * TICKS_PER_SECOND);
  const jumpAhead = (): void => playback.seek(timeline.tick + JUMP_SECONDS * TICKS_PER_SECOND);
  const stepBack = (): void => {
    playback.setPaused(true);
    rewind(1);
  };
  const stepAhead = (): void => {
    playback.setPaused(true);
    playback.step();
  };
  const toggle = (): void => {
    playback.setPaused(!playback.isPaused && !playback.isAtEnd);
    if (playback.isAtEnd) toStart();
  };
  const slower = (): void => playback.shiftSpeed(-1);
  const faster = (): void => playback.shiftSpeed(1);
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
    <div class="playback-bar">
      <BarButton compact label="To the start" hotkey="Home" icon={<SkipBack />} onUse={toStart} />
      <BarButton compact label={`Back ${JUMP_SECONDS} seconds`} hotkey="J" icon={<Rewind />} onUse={jumpBack} />
      <BarButton compact label="Back one tick" hotkey="," icon={<StepBack />} onUse={stepBack} />
      <BarButton
        compact
        label={isPlaying ? "Pause" : "Play"}
        hotkey="P"
        icon={isPlaying ? <Pause /> : <Play />}
        onUse={toggle}
      />
      <BarButton compact label="Ahead one tick" hotkey="." icon={<StepForward />} onUse={stepAhead} />
      <BarButton compact label={`Ahead ${JUMP_SECONDS} seconds`} hotkey="L" icon={<FastForward />} onUse={jumpAhead} />
      <BarButton compact label="Slower" hotkey="[" icon={<Minus />} onUse={slower} />
      <span class="speed" title="Speed">
        {speed}×
      </span>
      <BarButton compact label="Faster" hotkey="]" icon={<Plus />} onUse={faster} />
    </div>
  );
}
