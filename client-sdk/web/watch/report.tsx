import type { ComponentChildren, JSX } from "preact";

interface ReportProps {
  readonly summary: string;
  readonly open?: boolean;
  readonly children: ComponentChildren;
}

/** A line over the course that opens to say more. */
export function Report({ summary, open, children }: ReportProps): JSX.Element {
  return (
    <details class="note" open={open}>
      <summary>{summary}</summary>
      {children}
    </details>
  );
}
