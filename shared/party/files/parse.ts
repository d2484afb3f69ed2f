import { CST, type Document, isAlias, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, parseDocument } from "yaml";
import type { Problem } from "../../race/problem.js";
import { decodeText } from "../../text/decode.js";
import { LIMITS } from "./limits.js";
import { explainIssues, type Path, problem, Report } from "./report.js";
import { WORLD_FORMAT, type WorldFile, worldSchema } from "./schema.js";

export type ParsedWorld =
  | { readonly file: WorldFile; readonly report: Report }
  | { readonly file?: undefined; readonly problems: readonly Problem[] };

/** The same text whichever encoding, line ends, Unicode form and spaces an editor chose. */
export function worldText(bytes: Uint8Array): string {
  const { text } = decodeText(bytes);
  const plain = text.normalize("NFC").replaceAll("\u00a0", " ").replaceAll("\ufeff", "");
  return plain
    .split(/\r{0,2}\n|\r/)
    .map((line) => line.trimEnd())
    .join("\n");
}

/** The YAML parser's time and stack grow faster than its input, so the lexer looks first. */
function excess(text: string): string | undefined {
  let [tokens, aliases, depth] = [0, 0, 0];
  for (const token of new Lexer().lex(text)) {
    const type = CST.tokenType(token);
    if (type === "alias") aliases++;
    if (type === "flow-map-start" || type === "flow-seq-start") depth++;
    if (type === "flow-map-end" || type === "flow-seq-end") depth--;
    if (++tokens > LIMITS.yamlTokens) return `more than ${LIMITS.yamlTokens} YAML tokens`;
    if (aliases > LIMITS.yamlAliases) return `more than ${LIMITS.yamlAliases} aliases`;
    if (depth > LIMITS.yamlDepth) return `brackets nested more than ${LIMITS.yamlDepth} deep`;
  }
  return undefined;
}

/** The line of the value's key or list entry, or else of the nearest one above it that exists. */
function lineFinder(document: Document, lines: LineCounter): (path: Path) => number | undefined {
  return (path) => {
    let node: unknown = document.contents;
    let offset: number | undefined;
    for (const key of path) {
      if (isAlias(node)) node = node.resolve(document);
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      node = isSeq(node) ? node.get(key, true) : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range?.[0];
    }
    return offset === undefined ? undefined : lines.linePos(offset).line;
  };
}

const refusal = (code: string, message: string, line?: number): ParsedWorld => ({
  problems: [problem("error", `world/${code}`, message, line)],
});

function checkShape(value: unknown, report: Report): ParsedWorld {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    return refusal("not-a-world", `this is no world: one begins with "format: ${WORLD_FORMAT}"`);
  }
  if ("format" in value && typeof value.format === "number" && value.format > WORLD_FORMAT) {
    const message = `the world has format ${value.format}, and this version of lixrace reads format ${WORLD_FORMAT}`;
    return refusal("newer-format", message, report.lineOf(["format"]));
  }
  const { data, error } = worldSchema.safeParse(value, { reportInput: true });
  if (data) return { file: data, report };
  for (const { path, message } of explainIssues(error.issues)) report.error("bad-value", path, message);
  return { problems: report.problems };
}

/** Reads the YAML and checks its shape. Never throws. */
export function parseWorld(bytes: Uint8Array): ParsedWorld {
  if (bytes.length > LIMITS.worldBytes) return refusal("too-big", `a world may have ${LIMITS.worldBytes / 1024} KiB`);
  const text = worldText(bytes);
  const tooMuch = excess(text);
  if (tooMuch) return refusal("too-big", `the file has ${tooMuch}`);
  const lineCounter = new LineCounter();
  try {
    // With string keys, `~` in a legend is a symbol and not YAML's null.
    const options = { lineCounter, schema: "core", merge: false, stringKeys: true, prettyErrors: false } as const;
    const document = parseDocument(text, { ...options, logLevel: "error" });
    const errors = document.errors.map(({ code, message, pos }) => {
      const cause = code === "MULTIPLE_DOCS" ? "a file holds one world, and a second begins here" : message;
      return problem("error", "world/bad-yaml", cause, lineCounter.linePos(pos[0]).line);
    });
    if (errors.length > 0) return { problems: errors.filter(({ line }, index) => line !== errors[index - 1]?.line) };
    const value = document.toJS({ maxAliasCount: LIMITS.yamlAliases });
    return checkShape(value, new Report(lineFinder(document, lineCounter)));
  } catch (error) {
    // An alias without an anchor, aliases that multiply, or blocks nested past the stack.
    return refusal("bad-yaml", error instanceof Error ? error.message : String(error));
  }
}
