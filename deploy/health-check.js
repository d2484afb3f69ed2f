// The image's health check. The server has noted where it listens, whether a flag or a variable said so.
import { readFileSync } from "node:fs";

const answer = await fetch(`${readFileSync(process.env.LIXRACE_URL_FILE, "utf8").trim()}/readyz`);
console.log(await answer.text());
process.exit(answer.ok ? 0 : 1);
