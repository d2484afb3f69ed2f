import type { Logger } from "pino";
import type { BotService } from "../match/bots.js";
import { inlineBotService } from "./inline.js";

export interface BotServiceOptions {
  readonly threads: number;
  readonly logger: Logger;
}

export function openBotService(_options: BotServiceOptions): BotService & { close(): Promise<void> } {
  return { ...inlineBotService(), close: async () => {} };
}
