// Fetches Lix's maps and tiles and the proofs for the tests, unless they are there. `--lix URL` and `--proofs URL` name mirrors.
import { existsSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { getLix } from "../server/cli/get-lix.js";
import { packagePath } from "../server/paths.js";
import { fetchProofs, LIX_DIR, PROOF_COLLECTION, PROOFS_DIR } from "./reference-data.js";

const { values } = parseArgs({ options: { lix: { type: "string" }, proofs: { type: "string" } } });

await getLix({ from: values.lix, to: LIX_DIR });
if (!existsSync(PROOFS_DIR)) {
  const [, ...rows] = readFileSync(packagePath("test/recordings/proofs.tsv"), "utf8").trimEnd().split("\n");
  const names = rows.map((row) => row.split("\t")[0]);
  fetchProofs({ ...PROOF_COLLECTION, url: values.proofs ?? PROOF_COLLECTION.url }, names, PROOFS_DIR);
}
console.log(`Lix's files are in ${LIX_DIR}, and the proofs in ${PROOFS_DIR}.`);
