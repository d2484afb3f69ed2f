import { type Color, courseKind, type Input, type Lineup } from "../../sdk/index.js";

export interface SearchRequest {
  readonly kind: string;
  readonly map: Uint8Array;
  readonly lineup: Lineup;
  readonly course: Uint8Array;
  readonly color: Color;
}

/** Any number of the first, and then one of the second. Without `inputs`, no way was found. */
export type SearchNews = { readonly share: number } | { readonly inputs: readonly Input[] | undefined };

// In the solver's units, of about a microsecond.
const WORK_MAX = 20_000_000;
const WORK_BETWEEN_NEWS = 250_000;
/** A first way often holds moves that do nothing. */
const WORK_ONCE_SOLVED = 1_000_000;
/** As fast as a person clicks. */
const CLICK_TICKS = 4;

const tell = (news: SearchNews): void => postMessage(news);

function search({ kind: name, map, lineup, course, color }: SearchRequest): void {
  const kind = courseKind(name);
  const solver = kind.createSolver(kind.unpack(map).restore(lineup, course), { color, clickTicks: CLICK_TICKS });
  while (!solver.best?.solved && !solver.isFinished && solver.work < WORK_MAX) {
    solver.advance(WORK_BETWEEN_NEWS);
    tell({ share: solver.work / WORK_MAX });
  }
  if (solver.best?.solved) solver.advance(WORK_ONCE_SOLVED);
  tell({ inputs: solver.best?.solved ? solver.best.inputs : undefined });
}

addEventListener("message", ({ data }) => search(data));
