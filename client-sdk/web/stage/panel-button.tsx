import type { ComponentChildren, JSX } from "preact";

interface PanelButtonProps {
  readonly name: string;
  /** Said after the name, to those who cannot see the button. */
  readonly detail?: string;
  readonly help?: string;
  /** Its key. */
  readonly cap?: string;
  readonly class?: string;
  readonly pressed?: boolean;
  readonly disabled?: boolean;
  readonly children: ComponentChildren;
  onPress(): void;
}

/** A button of the panel, with a tooltip. The mouse leaves the focus where it is, so that Space and Tab still play. */
export function PanelButton({
  name,
  detail,
  help,
  cap,
  pressed,
  disabled,
  children,
  onPress,
  ...rest
}: PanelButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class={`stage-tool ${rest.class ?? ""}`}
      aria-label={detail ? `${name}, ${detail}` : name}
      aria-description={help}
      aria-keyshortcuts={cap}
      aria-pressed={pressed}
      disabled={disabled}
      onMouseDown={(event) => event.preventDefault()}
      onClick={onPress}
    >
      {children}
      <span class="stage-tip" aria-hidden="true" data-overlay>
        <b>{name}</b> {cap && <kbd>{cap}</kbd>}
        {help && <span>{help}</span>}
      </span>
    </button>
  );
}
