import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Marked } from "marked";
import { defineConfig, type Plugin } from "vite";

const inProject = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const browsers: Record<string, string> = JSON.parse(readFileSync(inProject("client-sdk/web/browsers.json"), "utf8"));

/** Fills each `<template data-doc="NAME">` with docs/NAME.md, so that the page and the docs say the same. */
function embedDocs(): Plugin {
  const markdown = new Marked({
    renderer: {
      // The other pages of the docs are not served, so a link keeps only its words.
      link({ tokens }): string {
        return this.parser.parseInline(tokens);
      },
      image: (): string => "",
    },
  });
  const render = (name: string): string =>
    markdown.parse(readFileSync(inProject(`docs/${name}.md`), "utf8").replace(/^# .*/, ""), { async: false });
  return {
    name: "embed-docs",
    transformIndexHtml: (html) => html.replace(/<template data-doc="([\w-]+)">/g, (tag, name) => tag + render(name)),
  };
}

export default defineConfig({
  root: inProject("client-sdk/web"),
  // Relative, so that the page works behind a proxy's path prefix.
  base: "./",
  plugins: [embedDocs()],
  build: {
    target: Object.entries(browsers).map(([name, version]) => name + version),
    outDir: inProject("dist/web"),
    emptyOutDir: true,
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licenses.txt" },
  },
});
