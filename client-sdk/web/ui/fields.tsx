import { useStore } from "@nanostores/preact";
import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";
import { BOT_LEVELS } from "../../sdk/index.js";
import { botLevel } from "../preferences.js";
import { capitalized } from "../words.js";

interface ChoiceProps<T> {
  readonly label: string;
  readonly value: T;
  readonly options: readonly (readonly [value: T, text: string])[];
  onChange(value: T): void;
}

/** A few options side by side. */
export function Segments<T>({ label, value, options, onChange }: ChoiceProps<T>): JSX.Element {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={text}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </div>
  );
}

export function Select<T>({ label, value, options, onChange }: ChoiceProps<T>): JSX.Element {
  return (
    <select
      aria-label={label}
      value={options.findIndex(([option]) => option === value)}
      onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex][0])}
    >
      {options.map(([, text], index) => (
        <option key={text} value={index}>
          {text}
        </option>
      ))}
    </select>
  );
}

interface CheckboxProps {
  readonly checked: boolean;
  readonly children: ComponentChildren;
  onChange(checked: boolean): void;
}

export function Checkbox({ checked, children, onChange }: CheckboxProps): JSX.Element {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={checked} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {children}
    </label>
  );
}

export function BotLevelField(): JSX.Element {
  const options = BOT_LEVELS.map((level) => [level, capitalized(level)] as const);
  return (
    <Segments label="Bot level" value={useStore(botLevel)} options={options} onChange={(to) => botLevel.set(to)} />
  );
}
