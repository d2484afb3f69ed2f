import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { type Command, InvalidArgumentError, Option } from "commander";
import { type Logger, pino } from "pino";
import { CONNECTIONS_MAX } from "../../client-sdk/gateway/enet/host.js";
import {
  GATEWAY_DEFAULTS,
  type GatewayLog,
  type GatewayOptions,
  type RunningGateway,
  startGateway,
} from "../../client-sdk/gateway/gateway.js";
import type { RunningServer } from "../server.js";
import type { Settings } from "../settings.js";
import { threadEntry } from "../threads.js";
import { CommandFailure, EXIT_FAILED, EXIT_WRONG_CALL } from "./exit.js";
import { wholeNumber } from "./numbers.js";
import { printable } from "./terminal.js";

type GatewayFlags = typeof GATEWAY_DEFAULTS & { readonly url: string; readonly gatewayToken?: string };

const NO_TOKEN =
  "Without --gateway-token, the server sees all Lix players at this machine's address, for its bans and limits.";

export function define(command: Command): void {
  const { host, port, connectionsMax, connectionsPerAddress } = GATEWAY_DEFAULTS;
  const token = new Option("--gateway-token <TOKEN>", "the server's, so that it knows each player's own address");
  const connections = wholeNumber(1, CONNECTIONS_MAX);
  command
    .description("let Lix's own client play on a server")
    .requiredOption("--url <URL>", "the server", serverAddress)
    .option("--host <HOST>", "the IPv4 address to listen on; 0.0.0.0 for all", host)
    .option("--port <N>", "the UDP port; 0 picks a free one", wholeNumber(0, 65535), port)
    .addOption(token.env("LIXRACE_GATEWAY_TOKEN"))
    .option("--connections-max <N>", "Lix clients in all", connections, connectionsMax)
    .option("--connections-per-address <N>", "Lix clients from one address", connections, connectionsPerAddress)
    .action(gateway);
}

function serverAddress(text: string): string {
  if (/^(http|ws)s?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Expected an address like http://127.0.0.1:2567.");
}

async function gateway(flags: GatewayFlags): Promise<void> {
  const { url, host, port, connectionsMax, connectionsPerAddress, gatewayToken: token } = flags;
  const logger = pino();
  const options = { url, host, port, connectionsMax, connectionsPerAddress, token };
  const running = await startGateway({
    ...options,
    log: (level, details, message) => logger[level](details, message),
  }).catch((error) => Promise.reject(failureOf(error, options, "--port")));
  announce(logger, host, running.port);
  if (!token) console.error(NO_TOKEN);
  const stop = async (signal: NodeJS.Signals): Promise<void> => {
    logger.info({ signal }, "stopping");
    await running.close();
    process.exit(0);
  };
  process.once("SIGTERM", stop).once("SIGINT", stop);
}

/**
 * For `serve --lix-port`. It has a thread of its own, so that no datagram can hold up a tick. If it cannot start, it
 * closes the server. Close it after the server, or its players forfeit their matches by leaving them.
 */
export async function startGatewayBeside(
  settings: Settings,
  server: RunningServer,
  logger: Logger,
): Promise<RunningGateway> {
  const { lixPort: port = GATEWAY_DEFAULTS.port, gatewayToken: token } = settings;
  // Lix has no IPv6.
  const host = { "::": "0.0.0.0", "::1": "127.0.0.1" }[settings.host] ?? settings.host;
  const options: GatewayOptions = { url: server.url, host, port, token };
  const { url, execArgv } = threadEntry(new URL("./gateway-thread.js", import.meta.url));
  const thread = new Worker(url, { execArgv, workerData: options });
  const exited = new Promise((resolve) => thread.once("exit", resolve));
  try {
    await once(thread, "message");
  } catch (error) {
    await server.close();
    throw failureOf(error, options, "--lix-port");
  }
  thread.on("message", ([level, details, message]: Parameters<GatewayLog>) => logger[level](details, message));
  thread.on("error", (error) => logger.error({ error: error.stack }, "the Lix gateway has stopped"));
  announce(logger, host, port);
  return {
    port,
    async close() {
      thread.postMessage("close");
      await exited;
    },
  };
}

function announce(logger: Logger, host: string, port: number): void {
  logger.info({ host, port }, "listening for Lix");
  console.error(`Lix can connect to ${host === "0.0.0.0" ? "this machine" : host}, at UDP port ${port}.`);
}

/** An error from a thread has lost its class, so this goes by its fields. */
function failureOf(error: unknown, { url, host, port }: GatewayOptions, portFlag: string): unknown {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (code === "EADDRINUSE") {
    return new CommandFailure(`UDP port ${port} on ${host} is in use. Pick another with ${portFlag}.`, EXIT_WRONG_CALL);
  }
  if (syscall) {
    return new CommandFailure(`cannot listen on --host ${host} and ${portFlag} ${port}: ${message}`, EXIT_WRONG_CALL);
  }
  return code?.includes("/") ? new CommandFailure(printable(`cannot serve ${url}: ${message}`), EXIT_FAILED) : error;
}
