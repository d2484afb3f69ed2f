import { useStore } from "@nanostores/preact";
import { atom } from "nanostores";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { explained } from "../words.js";

const SHOWN_MS = 6000;
const SHOWN_MAX = 3;

const toasts = atom<readonly { readonly text: string }[]>([]);

export function toast(text: string): void {
  const added = { text };
  toasts.set([...toasts.get().filter((shown) => shown.text !== text), added].slice(-SHOWN_MAX));
  setTimeout(() => toasts.set(toasts.get().filter((shown) => shown !== added)), SHOWN_MS);
}

export function toastError(error: unknown): void {
  toast(explained(error));
}

export function Toasts(): JSX.Element {
  const shown = useStore(toasts);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Showing it anew lifts it above a dialog that has opened since.
    element.current?.togglePopover?.(false);
    element.current?.togglePopover?.(true);
  }, [shown]);
  return (
    <div ref={element} class="toasts" role="status" popover="manual">
      {shown.map(({ text }) => (
        <p key={text}>{text}</p>
      ))}
    </div>
  );
}
