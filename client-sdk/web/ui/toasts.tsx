import { useStore } from "@nanostores/preact";
import { Megaphone } from "lucide-preact";
import { atom } from "nanostores";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { explained } from "../words.js";

/** News may be an operator's long sentence, and comes unasked. */
const SHOWN_MS = { refusal: 6000, done: 4000, news: 15_000 };
const SHOWN_MAX = 3;

type Tone = keyof typeof SHOWN_MS;

const toasts = atom<readonly { readonly text: string; readonly tone: Tone }[]>([]);

export function toast(text: string, tone: Tone = "refusal"): void {
  const added = { text, tone };
  toasts.set([...toasts.get().filter((shown) => shown.text !== text), added].slice(-SHOWN_MAX));
  setTimeout(() => toasts.set(toasts.get().filter((shown) => shown !== added)), SHOWN_MS[tone]);
}

export function toastError(error: unknown): void {
  toast(explained(error));
}

export function toastNews(text: string): void {
  toast(text, "news");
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
      {shown.map(({ text, tone }) => (
        <p key={text} class={tone}>
          {tone === "news" && <Megaphone />} <bdi>{text}</bdi>
        </p>
      ))}
    </div>
  );
}
