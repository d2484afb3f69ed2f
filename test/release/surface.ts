// What a program can depend on, as lists of short facts. The same code reads them off a release and off today's source.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";

const ENTRY_POINTS = { server: "server/index.ts", client: "client-sdk/sdk/index.ts", rules: "shared/index.ts" };

/** Each export of the package, and the public members of its classes and types: `client Match.assign`. */
export function exportFacts(root: string) {
  const ts: typeof import("typescript") = createRequire(import.meta.url)("typescript");
  const files = Object.values(ENTRY_POINTS).map((file) => join(root, file));
  const program = ts.createProgram(files, { module: ts.ModuleKind.NodeNext, lib: ["lib.es2023.d.ts"], types: [] });
  const checker = program.getTypeChecker();
  const isOwnAndPublic = ({ declarations: [first] = [] }: import("typescript").Symbol) =>
    first &&
    !first.getSourceFile().fileName.includes("node_modules") &&
    !(ts.getCombinedModifierFlags(first) & ts.ModifierFlags.NonPublicAccessibilityModifier);

  return Object.keys(ENTRY_POINTS).flatMap((entry, index) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(files[index])!)!).flatMap((symbol) => {
      const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      const isType = target.flags & ts.SymbolFlags.Type;
      const members = isType ? checker.getDeclaredTypeOfSymbol(target).getProperties().filter(isOwnAndPublic) : [];
      return [`${entry} ${symbol.name}`, ...members.map(({ name }) => `${entry} ${symbol.name}.${name}`)];
    }),
  );
}

/** The exports that exist at run time, with the kind of each. */
export function valueFacts(modules: Record<keyof typeof ENTRY_POINTS, object>) {
  return Object.entries(modules).flatMap(([entry, module]) =>
    Object.entries(module).map(([name, value]) => `${entry} ${name}: ${typeof value}`),
  );
}

/** The flags and environment variables that each command's help names. */
export async function flagFacts(cliArgs: string[]) {
  const facts: string[] = [];
  for (const command of ["serve", "demo", "check", "verify", "trace", "bots", "bench"]) {
    const { stdout } = await promisify(execFile)(process.execPath, [...cliArgs, command, "--help"]);
    const names = stdout.match(/(?<=^ {2})--[a-z-]+|\b(LIXRACE_[A-Z_]+|[A-Z]+_URL)\b/gm)!;
    facts.push(...names.map((name) => `${command} ${name}`));
  }
  return facts;
}

/** The codes of refusals and of problems in files. */
export function codeFacts(root: string) {
  const sources = ["shared", "server", "client-sdk/sdk", "client-sdk/load"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".ts") && !name.includes("bench"))
      .map((name) => readFileSync(join(root, folder, name), "utf8")),
  );
  const codes = sources.flatMap((source) => source.match(/(?<=")[a-z]+\/[a-z-]+(?=")/g) ?? []);
  return codes.filter((code) => !/^(application|image|text|lixrace|dist|api|tsx|zod)\//.test(code));
}

/** Each field of the state with its place and its type, by which generated clients decode it. */
export function stateFacts(classes: object) {
  const nameOf = (type) => (typeof type === "function" ? type.name : type);
  return Object.entries(classes).flatMap(([name, schema]) => {
    const fields = schema[(Symbol as { metadata?: symbol }).metadata!];
    const facts: string[] = [];
    for (let index = 0; fields[index]; index++) {
      const type = JSON.stringify(fields[index].type, (_, part) => nameOf(part)).replaceAll('"', "");
      facts.push(`${name} ${index} ${fields[index].name}: ${type}`);
    }
    return facts;
  });
}

/** The path and the type of every value in some JSON: `.standings[].rank: number`. */
export function shapeOf(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return [`${path}: list`, ...value.flatMap((item) => shapeOf(item, `${path}[]`))];
  if (value instanceof Uint8Array) return [`${path}: bytes`];
  if (typeof value !== "object" || value === null) return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, part]) => shapeOf(part, `${path}.${key}`));
}
