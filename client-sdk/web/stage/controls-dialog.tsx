import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PageKind } from "../kinds.js";
import { defaultBindings, describeCommand, isBindable, type KeyCommand, rebind } from "./keys.js";
import type { Preferences, Switch } from "./preferences.js";

interface ControlsDialogProps {
  readonly kind: PageKind;
  readonly preferences: Preferences;
  onClose(): void;
}

export function ControlsDialog({ kind, preferences, onClose }: ControlsDialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [changing, setChanging] = useState<KeyCommand>();
  const bindings = preferences.bindings(kind);
  const cap = preferences.caps(kind);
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
        {kind.mouseHelp} Drag to scroll. Zoom with the wheel or a pinch. To change a key, choose it and press another.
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
            {describeCommand(kind.keys, command)} <kbd>{command === changing ? "Press a key" : cap(command)}</kbd>
          </button>
        ))}
      </div>
      {(Object.entries(kind.switches) as [Switch, string][]).map(([name, label]) => (
        <label key={name}>
          <input type="checkbox" checked={preferences.isOn(name)} onChange={() => preferences.toggle(name)} /> {label}
        </label>
      ))}
      <footer>
        <button type="button" class="button" onClick={() => preferences.setBindings(kind, defaultBindings(kind.keys))}>
          Reset keys
        </button>
        <button type="button" class="button primary" onClick={() => dialog.current?.close()}>
          Done
        </button>
      </footer>
    </dialog>
  );
}
