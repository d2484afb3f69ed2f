// A gateway under measurement.
import { startGateway } from "../client-sdk/gateway/gateway.js";
import { answerParent } from "../client-sdk/load/child.js";

const operations = {
  /** Returns the port. */
  start: async (url: string, token: string): Promise<number> => (await startGateway({ url, token, port: 0 })).port,

  /** Of all its threads, since it started. */
  cpuMs(): number {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
};

export type GatewayOperations = typeof operations;

answerParent(operations);
