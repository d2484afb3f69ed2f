import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { currentStep } from "../navigation.js";
import { useRefresh } from "../ui/hooks.js";
import { Failure, Waiting } from "../ui/notices.js";

interface PageOf<T> {
  readonly items: readonly T[];
  readonly next?: string;
}

interface Fetched<T> {
  /** Undefined until the first page is there. */
  items?: readonly T[];
  next?: string;
  error?: unknown;
  isLoading?: boolean;
}

export interface PagedList<T> extends Readonly<Fetched<T>> {
  fetchMore(): void;
}

/** A list that the server gives a page at a time. It starts anew when `key` changes, and Back finds all its pages. */
export function usePagedList<T>(key: string, load: (cursor: string | undefined) => Promise<PageOf<T>>): PagedList<T> {
  const refresh = useRefresh();
  const { lists } = currentStep();
  const list = useMemo((): Fetched<T> => {
    const { items, next } = (lists.get(key) ?? {}) as Fetched<T>;
    const copy = { items, next };
    lists.set(key, copy);
    return copy;
  }, [lists, key]);
  const fetchMore = async (): Promise<void> => {
    if (list.isLoading) return;
    Object.assign(list, { isLoading: true, error: undefined });
    refresh();
    try {
      const { items, next } = await load(list.next);
      Object.assign(list, { items: [...(list.items ?? []), ...items], next });
    } catch (error) {
      list.error = error;
    }
    list.isLoading = false;
    refresh();
  };
  useEffect(() => {
    if (!list.items) void fetchMore();
  }, [list]);
  return { ...list, fetchMore };
}

interface ListEndProps {
  readonly list: PagedList<unknown>;
  readonly empty: string;
  readonly more: string;
}

/** What stands below a list: that it loads, is empty or has failed, and the button for its next page. */
export function ListEnd({ list, empty, more }: ListEndProps): JSX.Element {
  const { items, next, error, isLoading, fetchMore } = list;
  const hasFailed = error !== undefined;
  return (
    <>
      {hasFailed && <Failure error={error} />}
      {!items && !hasFailed && <Waiting>Loading</Waiting>}
      {items?.length === 0 && <p class="empty">{empty}</p>}
      {(hasFailed || next !== undefined) && (
        <button type="button" class="button more" aria-busy={isLoading} onClick={fetchMore}>
          {items ? more : "Try again"}
        </button>
      )}
    </>
  );
}
