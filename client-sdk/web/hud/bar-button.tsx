import type { JSX } from "preact";

interface BarButtonProps {
  readonly label: string;
  readonly icon: JSX.Element;
  /** What is printed on its key. */
  readonly cap?: string;
  readonly pressed?: boolean;
  readonly disabled?: boolean;
  readonly iconOnly?: boolean;
  onUse(): void;
}

/** Leaves the focus where it is on a click, so that Enter and Space go on working for the game. */
export function keepFocus(event: Event): void {
  event.preventDefault();
}

/** A button beside the playing field. */
export function BarButton({ label, icon, cap, pressed, disabled, iconOnly, onUse }: BarButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class={iconOnly ? "button small quiet icon" : "button small quiet tool"}
      title={cap ? `${label} (${cap})` : label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onMouseDown={keepFocus}
      onClick={onUse}
    >
      {icon}
      {!iconOnly && <span>{label}</span>}
      {!iconOnly && cap && <kbd data-cap={cap} />}
    </button>
  );
}

/** A button in a line over the course. */
export function NoteButton({ label, onUse }: Pick<BarButtonProps, "label" | "onUse">): JSX.Element {
  return (
    <button type="button" class="button small" onMouseDown={keepFocus} onClick={onUse}>
      {label}
    </button>
  );
}
