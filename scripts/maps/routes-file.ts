import { ROUTES_VERSION } from "../../shared/lix/solver/routes.js";
import type { Plan } from "./plan.js";

/** The text of a plan's routes file, with one leg on a line. */
export function makeRoutesFile(plan: Plan): string {
  const routes = plan.routes.map(({ legs, ...ends }) => {
    const head = JSON.stringify(ends).slice(0, -1);
    return `  ${head},"legs":[\n${legs.map((leg) => `    ${JSON.stringify(leg)}`).join(",\n")}\n  ]}`;
  });
  return `{"version":${ROUTES_VERSION},"routes":[\n${routes.join(",\n")}\n]}\n`;
}
