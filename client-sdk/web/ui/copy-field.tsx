import { Check, Copy } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const ANSWER_SHOWN_MS = 2500;

/** Over plain HTTP there is no clipboard API, but the old command still copies what is selected. */
async function copy(field: HTMLInputElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    field.focus();
    field.select();
    return document.execCommand("copy");
  }
}

export function CopyField({ label, text }: { label: string; text: string }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [answer, setAnswer] = useState<"Copied" | "Selected">();
  useEffect(() => {
    const timer = answer && setTimeout(setAnswer, ANSWER_SHOWN_MS, undefined);
    return () => clearTimeout(timer);
  }, [answer]);
  const press = async (): Promise<void> => {
    if (field.current) setAnswer((await copy(field.current)) ? "Copied" : "Selected");
  };
  return (
    <div class="copy-field">
      <input ref={field} type="text" readOnly aria-label={label} value={text} onFocus={() => field.current?.select()} />
      <button type="button" class="button small" aria-live="polite" onClick={press}>
        {answer === "Copied" ? <Check /> : <Copy />}
        {answer ?? "Copy"}
      </button>
    </div>
  );
}
