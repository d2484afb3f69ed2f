import { useStore } from "@nanostores/preact";
import { atom } from "nanostores";
import type { JSX } from "preact";
import { Dialog } from "./dialog.js";

interface Question {
  readonly title: string;
  readonly text: string;
  /** The words on the button that says yes. Without them, there is only something to read. */
  readonly yes?: string;
}

const asked = atom<(Question & { answer(isYes: boolean): void }) | undefined>(undefined);

/** Puts a question to the player, from anywhere. One that a newer question replaces counts as declined. */
export function ask(question: Question): Promise<boolean> {
  asked.get()?.answer(false);
  return new Promise((resolve) => {
    const answer = (isYes: boolean): void => {
      asked.set(undefined);
      resolve(isYes);
    };
    asked.set({ ...question, answer });
  });
}

export function OpenQuestion(): JSX.Element | null {
  const question = useStore(asked);
  if (!question) return null;
  const { title, text, yes, answer } = question;
  return (
    <Dialog key={title} title={title} onClose={() => answer(false)}>
      <p>{text}</p>
      <div class="row end">
        <button type="button" class="button" data-first onClick={() => answer(false)}>
          {yes ? "Cancel" : "OK"}
        </button>
        {yes && (
          <button type="button" class="button danger" onClick={() => answer(true)}>
            {yes}
          </button>
        )}
      </div>
    </Dialog>
  );
}
