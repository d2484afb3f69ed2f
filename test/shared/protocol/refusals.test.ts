import { expect, test } from "vitest";
import { REFUSALS } from "../../../shared/protocol/refusals.js";

test("docs/refusals.md is the table of refusals (vitest's --update writes it anew)", async () => {
  const rows = Object.entries(REFUSALS).map(
    ([code, { status, retry, meaning }]) => `| \`${code}\` | ${status} | ${retry ? "yes" : "no"} | ${meaning} |`,
  );
  const page = [
    "# Refusals",
    "",
    "Every code that the server or the SDK refuses with. The [protocol](protocol.md#refusals) says how they arrive. This page is generated from",
    "`shared/protocol/refusals.ts`.",
    "",
    "| code | HTTP status | try again? | meaning |",
    "| --- | --- | --- | --- |",
    ...rows,
    "",
  ];
  await expect(page.join("\n")).toMatchFileSnapshot("../../../docs/refusals.md");
});
