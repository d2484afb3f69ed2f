import { useStore } from "@nanostores/preact";
import { FastForward, Minus, Pause, Play, Plus, Rewind, SkipBack, StepBack, StepForward } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { TICKS_PER_SECOND } from "../../sdk/index.js";
import { BarButton } from "../hud/bar-button.js";
import { isNarrow } from "../hud/device.js";
import { kindOf } from "../kinds.js";
import { describeCommand } from "../stage/keys.js";
import { useScreenKeys } from "../stage/screen-keys.js";
import { useHotkeys, useRefresh } from "../ui/hooks.js";
import { SPEEDS, type TimelinePlayer } from "./timeline-player.js";

const JUMP_TICKS = 5 * TICKS_PER_SECOND;

/** Draws the component again whenever the player moves or is set. */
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
  const kind = kindOf(timeline.course.map);
  const isPlaying = !playback.isPaused && !playback.isAtEnd;
  const rewind = (ticks: number): void => {
    playback.seek(timeline.tick - ticks);
    onRewind?.();
  };
  const moves = {
    jumpBack: (): void => rewind(JUMP_TICKS),
    jumpAhead: (): void => playback.seek(timeline.tick + JUMP_TICKS),
    stepBack(): void {
      playback.setPaused(true);
      rewind(1);
    },
    stepAhead(): void {
      playback.setPaused(true);
      playback.step();
    },
  };
  const switches = {
    toStart: (): void => rewind(timeline.tick),
    pause(): void {
      playback.setPaused(!playback.isPaused && !playback.isAtEnd);
      if (playback.isAtEnd) switches.toStart();
    },
    slower: (): void => playback.shiftSpeed(-1),
    faster: (): void => playback.shiftSpeed(1),
  };
  useScreenKeys(kind, moves, { repeats: true });
  const cap = useScreenKeys(kind, switches);
  // As in a video player, unless the key has been given to something else.
  useHotkeys({ KeyK: switches.pause, Space: pausesOnSpace ? switches.pause : undefined });
  const actions = { ...moves, ...switches };
  const button = (
    command: keyof typeof actions,
    icon: JSX.Element,
    label = describeCommand(kind.keys, command),
  ): JSX.Element => <BarButton iconOnly label={label} cap={cap(command)} icon={icon} onUse={actions[command]} />;
  const nextSpeed = (): void => playback.shiftSpeed(speed === SPEEDS.at(-1) ? 1 - SPEEDS.length : 1);
  const isSmall = useStore(isNarrow);
  return (
    <div class="playback-bar">
      {!isSmall && button("toStart", <SkipBack />)}
      {button("jumpBack", <Rewind />)}
      {button("stepBack", <StepBack />)}
      {isPlaying ? button("pause", <Pause />, "Pause") : button("pause", <Play />, "Play")}
      {button("stepAhead", <StepForward />)}
      {button("jumpAhead", <FastForward />)}
      {!isSmall && button("slower", <Minus />)}
      <BarButton iconOnly label={`Speed ${speed}×`} icon={<span class="speed">{speed}×</span>} onUse={nextSpeed} />
      {!isSmall && button("faster", <Plus />)}
    </div>
  );
}
