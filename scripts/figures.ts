// Copies the figures of docs/bench.jsonl, the output of `lixrace bench --json`, to their marked places in the docs.
import { readFileSync, writeFileSync } from "node:fs";
import { USUAL_INPUT_EVERY_SECONDS, USUAL_PLAYERS, USUAL_SECONDS } from "../bench/harness.js";
import { packagePath } from "../server/paths.js";

interface PrintedRow
  extends Record<"value" | "baseline" | "ratio", number>,
    Record<"name" | "unit" | "target", string> {
  readonly holds: boolean | null;
}

const PAGES = ["README.md", "docs/performance.md"];
const SIZES = [1000, 100_000];
/** `<!-- figure capacity -->2,100<!-- end -->`. A row's name may be followed by `.baseline` or `.ratio`. */
const PLACE = /(<!-- figure (\S+) -->).*?(?=<!-- end -->)/gs;

const read = (file: string): string => readFileSync(packagePath(file), "utf8");
const rows: PrintedRow[] = read("docs/bench.jsonl")
  .trim()
  .split(/\r?\n/)
  .map((line) => JSON.parse(line));
if (rows.some(({ holds }) => holds === null)) throw new Error("the figures of a --quick run mean nothing");

const shown = (figure: number, digits: number = 21): string =>
  figure.toLocaleString("en", { maximumSignificantDigits: digits });

function figureOf(reference: string): number {
  const [name, part = "value"] = reference.split(".");
  const row = rows.find((row) => row.name === name);
  if (!row) throw new Error(`the run has no row ${name}`);
  return row[part as "value" | "baseline" | "ratio"];
}

function table(head: readonly string[], body: readonly string[][]): string {
  return `\n\n${[head, head.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |\n`).join("")}\n`;
}

function allRows(): string {
  const body = rows.map(({ name, value, baseline, ratio, unit, target, holds }) => [
    `\`${name}\``,
    shown(value),
    shown(baseline),
    unit,
    ratio === null ? "" : shown(ratio),
    target.replace("<=", "≤").replace(">=", "≥"),
    holds ? "yes" : "**no**",
  ]);
  return table(["row", "value", "baseline", "unit", "ratio", "target", "holds"], body);
}

function sizing(): string {
  const matches = (players: number): number => players / USUAL_PLAYERS;
  // A round of `matchmaking` has three joins.
  const rounds = (players: number): number => players / USUAL_SECONDS / 3;
  const megabits = (bytes: number): number => (bytes * 8) / 1e6;
  const lines: [string, string, (players: number) => number][] = [
    ["matches", `players ÷ ${USUAL_PLAYERS}`, matches],
    ["processes, at one core each", "players ÷ `capacity`", (players) => Math.ceil(players / figureOf("capacity"))],
    ["MB for matches", "matches × `memory`", (players) => (matches(players) * figureOf("memory")) / 1000],
    ["Mbit/s to replicas", "players × `bandwidth`", (players) => megabits(players * figureOf("bandwidth"))],
    [
      "Mbit/s if all are thin",
      "players × `bandwidth/thin`",
      (players) => megabits(players * figureOf("bandwidth/thin")),
    ],
    ["inputs a second", `players ÷ ${USUAL_INPUT_EVERY_SECONDS}`, (players) => players / USUAL_INPUT_EVERY_SECONDS],
    ["joins a second", `players ÷ ${USUAL_SECONDS}`, (players) => players / USUAL_SECONDS],
    ["cores for joins", "joins ÷ 3 × `matchmaking`", (players) => (rounds(players) * figureOf("matchmaking")) / 1000],
    [
      "Redis's core, in %",
      "joins ÷ 3 × `matchmaking/redis-cpu`",
      (players) => (rounds(players) * figureOf("matchmaking/redis-cpu")) / 10,
    ],
  ];
  const head = ["", "from", ...SIZES.map((players) => `${shown(players)} players`)];
  return table(
    head,
    lines.map(([what, from, work]) => [what, from, ...SIZES.map((players) => shown(work(players), 3))]),
  );
}

const TABLES: Record<string, () => string> = { rows: allRows, sizing };
const filled = PAGES.map((page) =>
  read(page).replace(PLACE, (_, mark: string, name: string) => mark + (TABLES[name]?.() ?? shown(figureOf(name)))),
);
for (const [index, page] of PAGES.entries()) writeFileSync(packagePath(page), filled[index]);
