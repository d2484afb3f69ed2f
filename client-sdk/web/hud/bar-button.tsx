import type { JSX } from "preact";

interface BarButtonProps {
  readonly label: string;
  readonly icon: JSX.Element;
  readonly hotkey?: string;
  readonly pressed?: boolean;
  /** Shows the icon alone. */
  readonly compact?: boolean;
  onUse(): void;
}

/** Leaves the focus where it is on a click, so that Enter and Space go on working for the game. */
export function keepFocus(event: Event): void {
  event.preventDefault();
}

/** A button beside the playing field. */
export function BarButton({ label, icon, hotkey, pressed, compact, onUse }: BarButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class={compact ? "button small quiet icon" : "button small quiet tool"}
      title={hotkey ? `${label} (${hotkey})` : label}
      aria-label={label}
      aria-pressed={pressed}
      onMouseDown={keepFocus}
      onClick={onUse}
    >
      {icon}
      {!compact && <span>{label}</span>}
      {!compact && hotkey && <kbd>{hotkey}</kbd>}
    </button>
  );
}
