// Holds the page to the browsers in client-sdk/web/browsers.json, by MDN's tables. Vite rewrites new syntax for them,
// but not a call of something that they lack. Without arguments it checks the page, and all of the project that it imports.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import type { BrowserName, CompatData, Identifier } from "@mdn/browser-compat-data";
import ts from "typescript";

const WEB = join(import.meta.dirname, "../client-sdk/web");
/** Where one of these is missing, the page only looks or feels a little plainer. */
const NICETIES = new Set([
  "imageSmoothingQuality",
  "-webkit-touch-callout",
  "scrollbar-color",
  "scrollbar-width",
  "text-wrap",
  "accent-color",
  "overscroll-behavior",
]);

const require = createRequire(import.meta.url);
const browsers: Partial<Record<BrowserName, string>> = require(join(WEB, "browsers.json"));
const { api, css, javascript }: CompatData = require("@mdn/browser-compat-data");

/** The browsers that lack a feature in their oldest supported version. A prefix does, as Vite adds those. */
function lacking(feature: Identifier | undefined): string[] {
  return Object.entries(browsers).flatMap(([name, oldest]) => {
    const ways = [feature?.__compat?.support[name as BrowserName] ?? []].flat();
    const works = ways.some(({ version_added: since, flags }) => {
      return !flags && since && since.replace("≤", "").localeCompare(oldest, "en", { numeric: true }) <= 0;
    });
    return ways.length === 0 || works ? [] : [`${name} ${oldest}`];
  });
}

function complaint(file: string, line: number, name: string, feature: Identifier | undefined): string[] {
  const without = NICETIES.has(name) ? [] : lacking(feature);
  return without.length === 0 ? [] : [`${relative(".", file)}:${line}: ${name} is not in ${without.join(", ")}`];
}

/** MDN's entry for something that TypeScript's own libraries declare, by the type that it is taken from. */
function featureOf(node: ts.Identifier, checker: ts.TypeChecker): Identifier | undefined {
  const { parent, text } = node;
  if (!ts.isPropertyAccessExpression(parent) || parent.name !== node) {
    return javascript.builtins[text] ?? api[text] ?? api.Window[text];
  }
  const lineage = (type: ts.Type): string[] => [
    type.getSymbol()?.name.replace(/^Readonly|Constructor$/, "") ?? "",
    ...(type.isUnionOrIntersection() ? type.types : (type.getBaseTypes() ?? [])).flatMap(lineage),
  ];
  const owners = lineage(checker.getApparentType(checker.getTypeAtLocation(parent.expression)));
  const members = owners.map((owner) => javascript.builtins[owner]?.[text] ?? api[owner]?.[text]);
  return api[parent.expression.getText()]?.[`${text}_static`] ?? members.find(Boolean);
}

function checkScripts(roots: string[]): string[] {
  const { config } = ts.readConfigFile(join(WEB, "../../tsconfig.json"), ts.sys.readFile);
  const program = ts.createProgram(roots, {
    ...ts.convertCompilerOptionsFromJson(config.compilerOptions, ".").options,
  });
  const checker = program.getTypeChecker();
  const isBuiltIn = (node: ts.Node): boolean =>
    checker
      .getSymbolAtLocation(node)
      ?.declarations?.some((at) => program.isSourceFileDefaultLibrary(at.getSourceFile())) ?? false;
  const visit = (node: ts.Node, found: string[]): string[] => {
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return found;
    if (ts.isIdentifier(node) && !isGuarded(node) && isBuiltIn(node)) {
      const file = node.getSourceFile();
      const { line } = file.getLineAndCharacterOfPosition(node.getStart());
      found.push(...complaint(file.fileName, line + 1, node.text, featureOf(node, checker)));
    }
    node.forEachChild((child) => void visit(child, found));
    return found;
  };
  return program.getSourceFiles().flatMap((file) => (file.isDeclarationFile ? [] : visit(file, [])));
}

/** `element.togglePopover?.()` allows for a browser without it. */
function isGuarded({ parent }: ts.Identifier): boolean {
  const use = parent.parent;
  return ts.isCallExpression(use) && use.expression === parent && use.questionDotToken !== undefined;
}

function checkStyles(file: string): string[] {
  const featuresOf = (text: string): [name: string, feature: Identifier | undefined][] => {
    const [, property, value] = /^\s*([a-z-]+): (.*)/.exec(text) ?? [];
    if (!property) {
      const marked = [...text.matchAll(/([:@])([a-z-]+)/g)];
      return marked.map(([name, sign, word]) => [name, css[sign === "@" ? "at-rules" : "selectors"][word]]);
    }
    const words = [...value.matchAll(/(?<![\w-])([a-z][a-z-]*)(\(?)/g)];
    return [
      [property, css.properties[property]],
      ...words.map(([name, word, call]): [string, Identifier | undefined] => [
        name,
        call ? (css.types[word] ?? css.types.color[word]) : css.properties[property]?.[word],
      ]),
    ];
  };
  return readFileSync(file, "utf8")
    .split("\n")
    .flatMap((text, index) => featuresOf(text).flatMap(([name, feature]) => complaint(file, index + 1, name, feature)));
}

const wholePage = (): string[] =>
  readdirSync(WEB, { recursive: true, encoding: "utf8" }).map((name) => join(WEB, name));
const files = process.argv.length > 2 ? process.argv.slice(2) : wholePage();
const complaints = [
  ...checkScripts(files.filter((file) => /\.tsx?$/.test(file))),
  ...files.filter((file) => file.endsWith(".css")).flatMap(checkStyles),
];
console.log(complaints.join("\n") || `${files.length} files use nothing that the supported browsers lack.`);
process.exitCode = complaints.length === 0 ? 0 : 1;
