import { X } from "lucide-preact";
import { type ComponentChildren, createPortal, type JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface DialogProps {
  readonly title: string;
  readonly size?: "narrow" | "medium" | "wide";
  /** Stays in view while the rest scrolls. */
  readonly footer?: ComponentChildren;
  readonly children: ComponentChildren;
  onClose(): void;
}

/** Open for as long as it is rendered. The focus starts on the child with `data-first`. */
export function Dialog({ title, size = "narrow", footer, children, onClose }: DialogProps): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    element.current?.showModal();
    element.current?.querySelector<HTMLElement>("[data-first]")?.focus({ preventScroll: true });
    return () => queueMicrotask(() => opener?.focus({ preventScroll: true }));
  }, []);
  // In the body, the styles of whatever has opened it do not reach it.
  return createPortal(
    <dialog ref={element} class={`dialog ${size}`} aria-labelledby={titleId} onClose={onClose}>
      <div class="dialog-header">
        <h2 id={titleId}>{title}</h2>
        <button type="button" class="button quiet icon" aria-label="Close" onClick={onClose}>
          <X />
        </button>
      </div>
      {children}
      {footer && <div class="dialog-footer">{footer}</div>}
    </dialog>,
    document.body,
  );
}

interface ConfirmProps {
  readonly question: string;
  readonly answer: string;
  readonly children: ComponentChildren;
  onConfirm(): void;
  onClose(): void;
}

export function Confirm({ question, answer, children, onConfirm, onClose }: ConfirmProps): JSX.Element {
  const confirm = (): void => {
    onClose();
    onConfirm();
  };
  return (
    <Dialog title={question} onClose={onClose}>
      <p>{children}</p>
      <div class="row end">
        <button type="button" class="button" data-first onClick={onClose}>
          Cancel
        </button>
        <button type="button" class="button danger" onClick={confirm}>
          {answer}
        </button>
      </div>
    </Dialog>
  );
}
