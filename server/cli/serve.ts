import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import type { Command } from "commander";
import { putTicksFirst } from "../priority.js";
import type { RunningServer, ServerOptions } from "../server.js";
import { flagOf, readSettings, SETTINGS, SettingError, type SettingName, variableOf } from "../settings.js";
import { CommandFailure, EXIT_FAILED, EXIT_WRONG_CALL } from "./exit.js";

const NAMES = Object.keys(SETTINGS.shape) as SettingName[];

export function define(command: Command): void {
  command.description("run the server").action(serve);
  const defaults = readSettings({});
  for (const name of NAMES) {
    if (command.options.some(({ long }) => long === flagOf(name))) continue;
    const usual = `${defaults[name] ?? ""}`;
    const help = `${SETTINGS.shape[name].description} (${variableOf(name)}${usual && `, default ${usual}`})`;
    command.option(`${flagOf(name)} ${typeof defaults[name] === "boolean" ? "[VALUE]" : "<VALUE>"}`, help);
  }
}

/** Starts a server for a command, and turns whatever keeps it from starting into one line. */
export async function startOrExplain(options: () => ServerOptions): Promise<RunningServer> {
  const [{ startServer }, { FolderError }, { StoreError }] = await Promise.all([
    import("../server.js"),
    import("../maps/folders.js"),
    import("../store/store.js"),
  ]);
  try {
    return await startServer(options());
  } catch (error) {
    if (error instanceof StoreError) throw new CommandFailure(error.message, EXIT_FAILED);
    if (error instanceof SettingError || error instanceof FolderError) {
      throw new CommandFailure(error.message, EXIT_WRONG_CALL);
    }
    throw error;
  }
}

/** Compose writes an empty variable for one that is not set, and Kubernetes sets `tcp://…` for a service's name. */
function fromEnvironment(name: SettingName): string | undefined {
  const value = process.env[variableOf(name)];
  return value && !/^(tcp|udp):\/\//.test(value) ? value : undefined;
}

async function serve(flags: Record<string, unknown>): Promise<void> {
  const given = Object.fromEntries(NAMES.map((name) => [name, flags[name] ?? fromEnvironment(name)]));
  const { pino } = await import("pino");
  const logger = pino();
  putTicksFirst();
  // The server trusts the gateway beside it by a token that nobody else needs to know.
  if (given.lixPort !== undefined) given.gatewayToken ??= randomUUID();
  const server = await startOrExplain(() => {
    const settings = readSettings(given);
    logger.level = settings.logLevel;
    return { ...settings, logger };
  });
  const gateway =
    given.lixPort === undefined
      ? undefined
      : await (await import("./gateway.js")).startGatewayBeside(readSettings(given), server, logger);
  // The image's health check finds the port there, however it was set.
  if (process.env.LIXRACE_URL_FILE) writeFileSync(process.env.LIXRACE_URL_FILE, server.url);
  logger.info({ url: server.url }, "listening");
  // Standard output is the log's, so the line for a person goes to standard error.
  console.error(`lixrace is running. Open ${given.publicUrl ?? server.url} to play.`);

  const stop = async (signal: NodeJS.Signals): Promise<void> => {
    logger.info({ signal }, "stopping");
    // Ctrl-C does not wait for the matches. They are in the journal.
    if (signal === "SIGTERM") await server.drain();
    await server.close();
    await gateway?.close();
    process.exit(0);
  };
  process.on("SIGTERM", stop).on("SIGINT", stop);
}
