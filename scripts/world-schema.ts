// Renews the published JSON Schema: npx tsx scripts/world-schema.ts && npm run format
import { writeFileSync } from "node:fs";
import { packagePath } from "../server/paths.js";
import { worldJsonSchema } from "../shared/party/files/schema.js";

writeFileSync(packagePath("docs/world.schema.json"), `${JSON.stringify(worldJsonSchema(), null, 2)}\n`);
