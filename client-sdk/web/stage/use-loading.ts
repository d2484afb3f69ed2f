import { useEffect, useState } from "preact/hooks";

export interface Loading<T> {
  readonly value?: T;
  readonly hasFailed?: boolean;
}

const RETRY_MS = 2000;

/** Loads anew whenever `key` changes, and keeps trying: the server may only be restarting. */
export function useLoading<T>(key: string, load: () => Promise<T>): Loading<T> {
  const [state, setState] = useState<Loading<T> & { key?: string }>({});
  useEffect(() => {
    let isWanted = true;
    const attempt = async (): Promise<void> => {
      if (!isWanted) return;
      const outcome = await load().then(
        (value): Loading<T> => ({ value }),
        (): Loading<T> => ({ hasFailed: true }),
      );
      if (isWanted) setState({ ...outcome, key });
      if (outcome.hasFailed) setTimeout(attempt, RETRY_MS);
    };
    attempt();
    return () => {
      isWanted = false;
    };
  }, [key]);
  return state.key === key ? state : {};
}
