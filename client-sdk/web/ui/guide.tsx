import type { ComponentChildren, JSX } from "preact";
import { useCallback, useState } from "preact/hooks";
import { hashOf } from "../route.js";
import { Dialog } from "./dialog.js";

const TITLES = { playing: "How to play", "game-night": "Hosting a game night" } as const;

interface GuideLinkProps {
  /** A page of the docs that the build has put into index.html. */
  readonly doc: keyof typeof TITLES;
  readonly children: ComponentChildren;
}

export function GuideLink({ doc, children }: GuideLinkProps): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const fill = useCallback(
    (article: HTMLElement | null): void => {
      const template = document.querySelector<HTMLTemplateElement>(`template[data-doc="${doc}"]`);
      if (template) article?.replaceChildren(template.content.cloneNode(true));
    },
    [doc],
  );
  return (
    <>
      <button type="button" class="link" onClick={() => setOpen(true)}>
        {children}
      </button>
      {isOpen && (
        <Dialog title={TITLES[doc]} size="medium" onClose={() => setOpen(false)}>
          {doc === "playing" && (
            <a class="button" href={hashOf("skills")} onClick={() => setOpen(false)}>
              See what each skill does
            </a>
          )}
          <article class="guide" ref={fill} />
        </Dialog>
      )}
    </>
  );
}
