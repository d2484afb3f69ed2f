import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { NAME_LENGTH_MAX } from "../../sdk/index.js";
import { typedName } from "../preferences.js";
import { Notice } from "../ui/notices.js";
import { explained } from "../words.js";
import { ownProfile, saveTypedName, signInRefusal } from "./own-profile.js";

export function NameField({ inputRef }: { inputRef?: (input: HTMLInputElement | null) => void }): JSX.Element {
  const profile = useStore(ownProfile);
  const refusal = useStore(signInRefusal);
  const typed = useStore(typedName);
  const [isEmptied, setEmptied] = useState(false);
  const label = useRef<HTMLLabelElement>(null);
  // The given name may arrive in a field that already has the focus, and typing should still replace it.
  useLayoutEffect(() => {
    if (!typedName.get()) label.current?.querySelector<HTMLInputElement>("input:focus")?.select();
  }, [profile?.name]);
  if (refusal) return <Notice tone="warning">{explained(refusal)}</Notice>;
  if (profile?.nameFixed) {
    return (
      <p class="name-field">
        <span class="dim">You play as</span> <bdi>{profile.name}</bdi>
      </p>
    );
  }
  const type = (text: string): void => {
    setEmptied(text === "");
    typedName.set(text);
  };
  return (
    <label class="name-field" ref={label}>
      <span>Your name</span>
      <input
        ref={inputRef}
        type="text"
        placeholder={profile?.name}
        autocomplete="nickname"
        spellcheck={false}
        maxLength={NAME_LENGTH_MAX}
        value={isEmptied ? "" : typed || (profile?.name ?? "")}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onInput={({ currentTarget }) => type(currentTarget.value)}
        onChange={saveTypedName}
        onBlur={() => setEmptied(false)}
      />
    </label>
  );
}
