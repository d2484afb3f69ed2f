// Writes docs/api.md from the code: the package's exports as the compiler sees them, and the routes of a real server.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mock } from "node:test";
import express from "express";
import ts from "typescript";
import { startServer } from "../server/index.js";
import { packagePath } from "../server/paths.js";

const TYPE_LENGTH_MAX = 240;
/** Where routes are described, as against only mentioned. */
const ROUTE_PAGES = /^(http-.*|players|moderation|protocol|operations)\.md$/;

const read = (file: string): string => readFileSync(packagePath(file), "utf8");

/** As the source has it, without its body and its comments. Undefined if its type is inferred. */
function writtenForm({ declarations: [node] = [] }: ts.Symbol): string | undefined {
  if (!node || !("type" in node) || !node.type) return undefined;
  const { name, type } = node as ts.Declaration & { name: ts.Node; type: ts.Node };
  return node
    .getSourceFile()
    .text.slice(name.getEnd(), type.getEnd())
    .replace(/\/\*\*.*?\*\/|readonly (?=\w+\??:)/gs, "")
    .replace(/(?<=\()\s+|,?\s+(?=\))/g, "")
    .replace(/\s+/g, " ")
    .replace("= | ", "= ")
    .replace(/^\(\)/, ts.isGetAccessor(node) ? "" : "()");
}

function isOwnAndPublic({ declarations: [first] = [] }: ts.Symbol): boolean {
  if (!first || first.getSourceFile().fileName.includes("node_modules")) return false;
  return !(ts.getCombinedModifierFlags(first) & ts.ModifierFlags.NonPublicAccessibilityModifier);
}

/** `spell` writes an inferred type. */
function describeExport(checker: ts.TypeChecker, spell: (type: ts.Type) => string, symbol: ts.Symbol): string[] {
  const item = (code: string, of: ts.Symbol): string => {
    const words = ts.displayPartsToString(of.getDocumentationComment(checker)).replace(/\s+/g, " ");
    const short = code.length > TYPE_LENGTH_MAX ? `${code.slice(0, TYPE_LENGTH_MAX).replace(/ \S*$/, "")} …` : code;
    return `- ${short.includes("`") ? `\`\` ${short} \`\`` : `\`${short}\``}${words && ` ${words}`}`;
  };
  const typed = (of: ts.Symbol): string => {
    const inferred = (): string =>
      `${of.flags & ts.SymbolFlags.Optional ? "?" : ""}: ${spell(checker.getTypeOfSymbol(of))}`;
    return item(of.name + (writtenForm(of) ?? inferred()), of);
  };
  if (!(symbol.flags & ts.SymbolFlags.Type)) return [typed(symbol)];
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  const members = type.isUnion() ? [] : type.getProperties().filter(isOwnAndPublic);
  const isListOfWords = type.isUnion() && type.types.every((part) => part.isLiteral());
  if (isListOfWords) return [item(`type ${symbol.name} = ${type.types.map(spell).sort().join(" | ")}`, symbol)];
  if (members.length === 0) return [item(`type ${symbol.name}${writtenForm(symbol) ?? ""}`, symbol)];
  const head = `${symbol.flags & ts.SymbolFlags.Class ? "class" : "interface"} ${symbol.name}`;
  return [item(head, symbol), ...members.map((member) => `  ${typed(member)}`)];
}

/** The compiler spells most aliases out, and this puts their names back. */
function spellerOf(checker: ts.TypeChecker, exports: readonly ts.Symbol[]): (type: ts.Type) => string {
  const { NoTruncation, UseAliasDefinedOutsideCurrentScope } = ts.TypeFormatFlags;
  const inFull = (type: ts.Type): string =>
    checker.typeToString(type, undefined, NoTruncation | UseAliasDefinedOutsideCurrentScope);
  const aliases = exports
    .filter(({ flags }) => flags & ts.SymbolFlags.TypeAlias)
    .map((alias) => ({ name: alias.name, text: inFull(checker.getDeclaredTypeOfSymbol(alias)) }))
    .filter(({ text }) => /[|{]/.test(text))
    .sort((a, b) => b.text.length - a.text.length);
  return (type) =>
    aliases.reduce(
      (spelled, { name, text }) => spelled.replaceAll(text, name),
      inFull(type).replace(/ \| undefined$/, ""),
    );
}

function exportSections(): string[] {
  const { exports } = JSON.parse(read("package.json")) as { exports: Record<string, { default?: string }> };
  const entries = Object.entries(exports).flatMap(([path, { default: built }]) =>
    built ? { name: `lixrace${path.slice(1)}`, file: packagePath(built.replace(/^\.\/dist\/(.*)js$/, "$1ts")) } : [],
  );
  // The client exports all of the rules again, and they are listed once.
  entries.sort((a, b) => Number(b.name.endsWith("rules")) - Number(a.name.endsWith("rules")));
  const { options } = ts.convertCompilerOptionsFromJson(
    JSON.parse(read("tsconfig.json")).compilerOptions,
    packagePath("."),
  );
  const program = ts.createProgram(
    entries.map(({ file }) => file),
    options,
  );
  const checker = program.getTypeChecker();
  const modules = entries.map(({ name, file }) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile) as ts.Symbol;
    const symbols = checker
      .getExportsOfModule(module)
      .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol))
      .sort((a, b) => a.name.localeCompare(b.name, "en"));
    return { name, symbols };
  });
  const spell = spellerOf(
    checker,
    modules.flatMap(({ symbols }) => symbols),
  );
  const homeOf = (symbol: ts.Symbol): string | undefined =>
    modules.find(({ symbols }) => symbols.includes(symbol))?.name;
  return modules.flatMap(({ name, symbols }) => {
    const others = [...new Set(symbols.map(homeOf))].filter((other) => other !== name);
    const more = others.flatMap((other) => [`It also exports names that are listed under \`${other}\`.`, ""]);
    const own = symbols.filter((symbol) => homeOf(symbol) === name);
    return [`## ${name}`, "", ...more, ...own.flatMap((symbol) => describeExport(checker, spell, symbol)), ""];
  });
}

/** express does not keep the path at which a router is mounted, so this watches them being put together. */
async function servedRoutes(): Promise<{ method: string; prefix: string; path: string }[]> {
  const routers = express.Router.prototype as Record<"route" | "use", (...given: unknown[]) => unknown>;
  const [route, use] = [mock.method(routers, "route").mock, mock.method(routers, "use").mock];
  const data = mkdtempSync(join(tmpdir(), "lixrace-api-"));
  await (await startServer({ port: 0, data, logLevel: "silent", adminToken: "turns the admin API on" })).close();
  rmSync(data, { recursive: true });
  const prefixOf = (router: unknown): string => {
    const [path] = use.calls.find((call) => call.arguments.includes(router))?.arguments ?? [];
    return typeof path === "string" && path !== "/" ? path : "";
  };
  return route.calls.flatMap((call) => {
    const { path, methods } = call.result as { path: string; methods: object };
    return Object.keys(methods).map((method) => ({ method: method.toUpperCase(), prefix: prefixOf(call.this), path }));
  });
}

async function routeSection(): Promise<string[]> {
  const pages = readdirSync(packagePath("docs")).filter((page) => ROUTE_PAGES.test(page));
  const rows = (await servedRoutes())
    .filter(({ prefix, path }) => prefix || path !== "/")
    .map(({ method, prefix, path }) => {
      const spelled = new RegExp(`\`(${method} )?(${prefix})?${path.replace(/[:*]\w+/g, "[^/` ]+")}[\`?]`);
      const page = pages.find((name) => read(`docs/${name}`).includes(prefix) && spelled.test(read(`docs/${name}`)));
      return `| \`${(prefix + path).replace(/\/$/, "")}\` | ${method} | ${page ? `[${page}](${page})` : ""} |`;
    });
  return ["## HTTP routes", "", "| path | method | described in |", "| --- | --- | --- |", ...rows.sort(), ""];
}

const head = [
  "# Exports and routes",
  "",
  "`npm run api-docs` writes this page from the code. To learn the API, start with [installing](install.md), the [SDK](sdk.md) or [embedding](embedding.md).",
  "",
];
const page = [...head, ...(await routeSection()), ...exportSections()].join("\n");
if (process.argv.includes("--print")) process.stdout.write(page);
else writeFileSync(packagePath("docs/api.md"), page);
