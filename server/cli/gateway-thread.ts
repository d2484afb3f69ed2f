// The gateway of `serve --lix-port`. Its first message says that it listens, and the others are for the log.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { type GatewayOptions, startGateway } from "../../client-sdk/gateway/gateway.js";

const parent = parentPort as MessagePort;
const gateway = await startGateway({ ...(workerData as GatewayOptions), log: (...entry) => parent.postMessage(entry) });
parent.postMessage("listening");
parent.once("message", async () => {
  await gateway.close();
  process.exit();
});
