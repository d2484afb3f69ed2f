import { useStore } from "@nanostores/preact";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { AdminClient } from "../../sdk/index.js";
import { ListEnd, usePagedList } from "../history/paged-list.js";
import { Confirm } from "../ui/dialog.js";
import { Failure } from "../ui/notices.js";
import { toastError } from "../ui/toasts.js";
import { act, ask, openDialog, revision } from "./operator.js";

export const PAGE_LENGTH = 50;

export const closeDialog = (): void => openDialog.set(undefined);

interface ListProps<T> {
  readonly title: string;
  /** The list starts anew when this changes. */
  readonly filter?: string;
  readonly empty: string;
  load(admin: AdminClient, before: string | undefined): Promise<readonly T[]>;
  /** For a list that comes a page at a time: what the next page begins after. */
  cursorOf?(item: T): string;
  children(item: T): JSX.Element;
}

export function List<T>({ title, filter = "", empty, load, cursorOf, children }: ListProps<T>): JSX.Element {
  const list = usePagedList(`admin ${title} ${useStore(revision)} ${filter}`, async (before) => {
    const page = await ask((admin) => load(admin, before));
    return { items: page, next: page.length === PAGE_LENGTH ? cursorOf?.(page[PAGE_LENGTH - 1]) : undefined };
  });
  return (
    <section class="stack" aria-label={title}>
      <h2>{title}</h2>
      {!!list.items?.length && <ul class="admin-list panel">{list.items.map(children)}</ul>}
      <ListEnd list={list} empty={empty} more="Show more" />
    </section>
  );
}

interface EntryProps {
  readonly title: ComponentChildren;
  readonly facts: readonly (string | false | undefined)[];
  /** Its buttons. */
  readonly children?: ComponentChildren;
}

export function Entry({ title, facts, children }: EntryProps): JSX.Element {
  return (
    <div class="admin-entry row">
      <div class="grow">
        <p>{title}</p>
        <p class="dim">
          <small>{facts.filter(Boolean).join(" · ")}</small>
        </p>
      </div>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

export function Opener({ label, dialog }: { label: string; dialog: JSX.Element }): JSX.Element {
  return (
    <button type="button" class="button small" onClick={() => openDialog.set(dialog)}>
      {label}
    </button>
  );
}

interface ActionProps {
  readonly label: string;
  readonly done: string;
  /** For what cannot be undone: asked first. */
  readonly warning?: readonly [question: string, consequence: string];
  call(admin: AdminClient): Promise<unknown>;
}

export function Action({ label, done, warning, call }: ActionProps): JSX.Element {
  const run = (): void => void act(call, done).catch(toastError);
  if (!warning) {
    return (
      <button type="button" class="button small" onClick={run}>
        {label}
      </button>
    );
  }
  const dialog = (
    <Confirm question={warning[0]} answer={label} onConfirm={run} onClose={closeDialog}>
      {warning[1]}
    </Confirm>
  );
  return <Opener label={label} dialog={dialog} />;
}

interface FormProps {
  readonly submit: string;
  readonly children: ComponentChildren;
  /** What was typed stays if this fails. `field` gives a field's text by its name. */
  onSubmit(field: (name: string) => string): Promise<void>;
}

export function Form({ submit, children, onSubmit }: FormProps): JSX.Element {
  const [{ isBusy, error }, setStatus] = useState<{ isBusy?: boolean; error?: unknown }>({});
  const send = (event: SubmitEvent): void => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    setStatus({ isBusy: true });
    onSubmit((name) => `${fields.get(name) ?? ""}`.trim()).then(
      () => setStatus({}),
      (thrown) => setStatus({ error: thrown }),
    );
  };
  return (
    <form class="admin-form stack" onSubmit={send}>
      {children}
      {error !== undefined && <Failure error={error} />}
      <div class="row end">
        <button type="submit" class="button primary" disabled={isBusy}>
          {submit}
        </button>
      </div>
    </form>
  );
}

interface FieldProps {
  readonly label: string;
  readonly name: string;
  readonly defaultValue?: string;
  readonly maxLength?: number;
  readonly required?: boolean;
  readonly isFirst?: boolean;
}

export function Field({ label, isFirst, ...input }: FieldProps): JSX.Element {
  return (
    <label>
      {label}
      <input type="text" autocomplete="off" data-first={isFirst} {...input} />
    </label>
  );
}

export function Search({ label, onSearch }: { label: string; onSearch(text: string): void }): JSX.Element {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      onInput={({ currentTarget }) => onSearch(currentTarget.value.trim())}
    />
  );
}
