import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { defaultBindings, describeCommand, isBindable, type KeyCommand, rebind, type StageKind } from "./keys.js";
import type { Preferences, Switch } from "./preferences.js";

const SWITCH_LABELS: Readonly<Record<StageKind, Partial<Record<Switch, string>>>> = {
  lix: {
    edgeScrolling: "Scroll when the mouse is at an edge",
    preferQueuing: "Prefer to give a builder more bricks than to start another",
    avoidBattingFuses: "Prefer a batter whose fuse is not lit",
  },
  party: {},
};

const MOUSE_HELP: Readonly<Record<StageKind, string>> = {
  lix: "Pick a skill, then click one of your lix.",
  party: "Click a tile to walk there, or an enemy to attack it. Shift with a direction attacks that way.",
};

interface ControlsDialogProps {
  readonly kind: StageKind;
  readonly preferences: Preferences;
  onClose(): void;
}

export function ControlsDialog({ kind, preferences, onClose }: ControlsDialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [changing, setChanging] = useState<KeyCommand>();
  const bindings = preferences.bindings(kind);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function takeKey(event: KeyboardEvent): void {
    if (!changing) return;
    event.preventDefault();
    event.stopPropagation();
    if (isBindable(event.code)) preferences.setBindings(kind, rebind(bindings, changing, event.code));
    setChanging(undefined);
  }

  return (
    <dialog ref={dialog} class="stage-controls" aria-label="Controls" onClose={onClose} onKeyDown={takeKey}>
      <h2>Controls</h2>
      <p class="dim">
        {MOUSE_HELP[kind]} Drag to scroll. Zoom with the wheel or a pinch. To change a key, choose it and press another.
      </p>
      <div class="stage-keys">
        {[...bindings.keys()].map((command) => (
          <button
            key={command}
            type="button"
            aria-pressed={command === changing}
            onClick={({ currentTarget }) => {
              // Safari gives a button no focus on a click.
              currentTarget.focus();
              setChanging(command);
            }}
          >
            {describeCommand(kind, command)}{" "}
            <kbd>{command === changing ? "Press a key" : preferences.cap(kind, command)}</kbd>
          </button>
        ))}
      </div>
      {(Object.entries(SWITCH_LABELS[kind]) as [Switch, string][]).map(([name, label]) => (
        <label key={name}>
          <input type="checkbox" checked={preferences.isOn(name)} onChange={() => preferences.toggle(name)} /> {label}
        </label>
      ))}
      <footer>
        <button type="button" class="button" onClick={() => preferences.setBindings(kind, defaultBindings(kind))}>
          Reset keys
        </button>
        <button type="button" class="button primary" onClick={() => dialog.current?.close()}>
          Done
        </button>
      </footer>
    </dialog>
  );
}
