import { CAVERN } from "./cavern.js";
import { FOUNDRY } from "./foundry.js";
import { gadgetTiles } from "./gadgets.js";
import { MEADOW } from "./meadow.js";
import { signTiles } from "./signs.js";
import { steelTiles } from "./steel.js";
import { cutterTiles, themeTiles } from "./theme.js";
import type { Tiles } from "./tile.js";

/** Every bundled tile, by the name that a level gives it. */
export function drawTiles(): Tiles {
  const folders: Record<string, Tiles> = {
    ...Object.fromEntries([MEADOW, FOUNDRY, CAVERN].map((theme) => [theme.name, themeTiles(theme)])),
    cutter: cutterTiles(),
    gadget: gadgetTiles(),
    sign: signTiles(),
    steel: steelTiles(),
  };
  return Object.fromEntries(
    Object.entries(folders).flatMap(([folder, tiles]) =>
      Object.entries(tiles).map(([name, tile]) => [`lixrace/${folder}/${name}`, tile]),
    ),
  );
}
