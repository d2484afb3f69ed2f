import type { JSX } from "preact";

interface IconButtonProps {
  readonly label: string;
  readonly children: JSX.Element;
  readonly disabled?: boolean;
  onClick(): void;
}

export function IconButton({ label, ...rest }: IconButtonProps): JSX.Element {
  return <button type="button" class="button small quiet icon" aria-label={label} title={label} {...rest} />;
}
