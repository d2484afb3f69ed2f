import { useState } from "preact/hooks";
import { useLoaded } from "../ui/hooks.js";

interface PageOf<T> {
  readonly items: readonly T[];
  readonly next?: string;
}

interface Pages<T> {
  /** Undefined until the first page is there. */
  readonly items?: readonly T[];
  readonly error?: unknown;
  /** Undefined after the last page, and while one loads. */
  readonly more?: () => void;
}

/** A list that the server gives a page at a time. It starts anew when `key` changes. */
export function usePages<T>(key: string, load: (cursor: string | undefined) => Promise<PageOf<T>>): Pages<T> {
  const [kept, setKept] = useState<PageOf<T> & { key: string }>();
  const earlier = kept?.key === key ? kept : undefined;
  const { value: page, error } = useLoaded(`${key} ${earlier?.next}`, () => load(earlier?.next));
  const items = page ? [...(earlier?.items ?? []), ...page.items] : earlier?.items;
  const more = items && page?.next ? () => setKept({ key, items, next: page.next }) : undefined;
  return { items, error, more };
}
