import { atom, onMount, type ReadableAtom } from "nanostores";

function media(query: string): ReadableAtom<boolean> {
  const matches = atom(false);
  onMount(matches, () => {
    const list = matchMedia(query);
    list.onchange = () => matches.set(list.matches);
    matches.set(list.matches);
    return () => {
      list.onchange = null;
    };
  });
  return matches;
}

/** A phone, either way up, or a window as small. */
export const isCompact = media("(width < 700px), (height < 480px)");
export const isTouchScreen = media("(pointer: coarse)");
/** Too small for the scores and the buttons to share one bar. */
export const isNarrow = media("(width < 940px), (height < 480px)");
export const prefersStillness = media("(prefers-reduced-motion: reduce)");
