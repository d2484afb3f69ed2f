import { groupNameIn } from "./groups.js";
import type { Statement, TileLine } from "./level-text.js";
import { plainText } from "./lines.js";
import { type TileIndex, withoutExtraSlashes } from "./tile-index.js";

type Section = readonly string[];

/** A level file: its settings, by their keys with the `$` or `#`, and then sections of other lines. */
export function levelText(settings: Readonly<Record<string, string | number>>, ...sections: Section[]): string {
  return fileText([Object.entries(settings).map(([key, value]) => `${key} ${value}`), ...sections]);
}

export function tileLine(name: string, x: number, y: number, modifiers = ""): string {
  return `:${name}: ${x} ${y} ${modifiers}`.trimEnd();
}

/** As Lix writes levels and replays: line feeds, and an empty line between sections (RP25). */
export function fileText(sections: readonly Section[]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => `${line.trimEnd()}\n`).join(""))
    .join("\n");
}

/** The level as we read it, in the one spelling that Lix reads the same way. */
export function levelLines(statements: readonly Statement[], tiles: TileIndex): string[] {
  const groupNames = new Set<string | undefined>();
  let openGroup = "";
  return statements.map((statement) => {
    if (statement.type === "tile") {
      return tileLine(exactName(statement, tiles, groupNames), statement.x, statement.y, statement.modifiers);
    }
    if (statement.type === "number") return `${statement.key} ${statement.value}`;
    if (statement.key === "$BEGIN_TILE_GROUP") {
      openGroup = statement.text;
      return `${statement.key} ${openGroup}`;
    }
    if (statement.key === "$END_TILE_GROUP") {
      groupNames.add(openGroup);
      openGroup = "";
    }
    return `${statement.key} ${plainText(statement.text)}`;
  });
}

function exactName({ name }: TileLine, tiles: TileIndex, groupNames: ReadonlySet<string | undefined>): string {
  const meansGroup = (text: string): boolean => text.startsWith("Group-") || groupNames.has(groupNameIn(text));
  let exact = meansGroup(name) ? undefined : tiles.find(name)[0]?.name;
  if (exact === undefined || exact === withoutExtraSlashes(name)) return name;
  // The new spelling could happen to mean a group (LF27). A leading slash changes nothing else.
  while (meansGroup(exact)) exact = `/${exact}`;
  return exact;
}
