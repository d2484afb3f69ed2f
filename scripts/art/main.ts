// Draws the bundled tiles into maps/images: npx tsx scripts/art/main.ts
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PNG } from "pngjs";
import { drawTiles } from "./tiles.js";

const IMAGES_DIR = join(import.meta.dirname, "../../maps/images");

for (const [name, { picture, definition }] of Object.entries(drawTiles())) {
  const path = join(IMAGES_DIR, name);
  const png = new PNG({ width: picture.width, height: picture.height });
  png.data.set(picture.data);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.png`, PNG.sync.write(png, { deflateStrategy: 0, filterType: 0 }));
  if (!definition) continue;
  const lines = Object.entries(definition).map(([key, value]) => `#${key} ${value}\n`);
  writeFileSync(`${path}.txt`, lines.join(""));
}
