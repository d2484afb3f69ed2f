import { ChevronRight, Folder, Play } from "lucide-preact";
import type { JSX } from "preact";
import { titleOf } from "../words.js";
import { isPuzzle, type Progress } from "./progress.js";
import { foldersBelow, type ListedMap } from "./search.js";

const TOP_FOLDERS = new Map([
  ["", "All maps"],
  ["local", "This server's"],
  ["upload", "Your uploads"],
  ["tutorial", "Tutorial"],
  ["single", "Lix's puzzles"],
  ["network", "Lix's multiplayer"],
]);

const nameOf = (path: string): string => TOP_FOLDERS.get(path) ?? path.slice(path.lastIndexOf("/") + 1);

interface FoldersProps {
  readonly folder: string;
  /** Those that the search finds in it. */
  readonly maps: readonly ListedMap[];
  readonly progress: Progress;
  onOpen(folder: string): void;
  onPick(map: ListedMap): void;
}

/** The way down through the packs and their ranks, with how much of each the player has solved. */
export function Folders({ folder, maps, progress, onOpen, onPick }: FoldersProps): JSX.Element {
  const parts = folder === "" ? [] : folder.split("/");
  const above = parts.map((_, depth) => parts.slice(0, depth).join("/"));
  const next = folder === "" ? undefined : maps.find((map) => isPuzzle(map) && !progress.has(map.hash));
  return (
    <nav class="folders" aria-label="Folders">
      {folder !== "" && (
        <div class="row trail">
          {above.map((path) => (
            <button key={path} type="button" class="button small quiet" onClick={() => onOpen(path)}>
              {nameOf(path)} <ChevronRight />
            </button>
          ))}
          <p aria-current="true">
            <b>{nameOf(folder)}</b> <Tally maps={maps} progress={progress} />
          </p>
          {next && (
            <button type="button" class="button small primary" title={titleOf(next)} onClick={() => onPick(next)}>
              <Play /> Next puzzle
            </button>
          )}
        </div>
      )}
      <div class="row">
        {[...foldersBelow(folder, maps)].map(([path, inside]) => (
          <button key={path} type="button" class="button small folder" onClick={() => onOpen(path)}>
            <Folder /> <bdi>{nameOf(path)}</bdi> <Tally maps={inside} progress={progress} />
          </button>
        ))}
      </div>
    </nav>
  );
}

function Tally({ maps, progress }: Pick<FoldersProps, "maps" | "progress">): JSX.Element {
  const solved = maps.filter(({ hash }) => progress.has(hash)).length;
  return (
    <small class={solved > 0 ? "gain" : "dim"}>{solved > 0 ? `${solved} of ${maps.length} solved` : maps.length}</small>
  );
}
