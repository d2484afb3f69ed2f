import { Info, TriangleAlert } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { LixraceError, type Problem } from "../../sdk/index.js";
import { explained } from "../words.js";

interface NoticeProps {
  readonly tone?: "info" | "warning" | "error";
  readonly children: ComponentChildren;
}

export function Notice({ tone = "info", children }: NoticeProps): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : undefined}>
      {tone === "info" ? <Info /> : <TriangleAlert />}
      <div>{children}</div>
    </div>
  );
}

/** The checker's report. */
export function Problems({ problems }: { problems: readonly Problem[] }): JSX.Element | null {
  if (problems.length === 0) return null;
  return (
    <ul class="problems" aria-label="The checker's report">
      {problems.map(({ severity, line, message }, index) => (
        <li key={index} class={severity}>
          <b>{severity}</b>
          <span class="dim">{line === undefined ? "" : `line ${line}`}</span>
          <span>{message}</span>
        </li>
      ))}
    </ul>
  );
}

/** Why something failed, with the checker's report if there is one. */
export function Failure({ error }: { error: unknown }): JSX.Element {
  const problems = error instanceof LixraceError ? (error.problems ?? []) : [];
  return (
    <>
      <Notice tone="error">{problems.length > 0 ? "This file cannot be played." : explained(error)}</Notice>
      <Problems problems={problems} />
    </>
  );
}

export function Waiting({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <p class="waiting" role="status">
      {children}
    </p>
  );
}
