import type { Settings } from "../settings.js";

const NAMED = "node:";

/** How clients find this process's sockets, as Colyseus's `publicAddress`: by its name at the proxy, or directly. */
export function addressOfProcess({ nodeName, publicUrl, host, port }: Settings): string {
  if (nodeName !== undefined) return NAMED + nodeName;
  return (publicUrl ?? `${host}:${port}`).replace(/^https?:\/\/|\/$/g, "");
}

/**
 * A named process is reached at whatever address the client already uses. Its name goes in front of the process id,
 * which begins the socket's path, and the proxy routes by it.
 */
export function routeTo<T extends { processId?: string; publicAddress?: string }>(reservation: T): T {
  if (!reservation.publicAddress?.startsWith(NAMED)) return reservation;
  const processId = `${reservation.publicAddress.slice(NAMED.length)}_${reservation.processId}`;
  return { ...reservation, processId, publicAddress: undefined };
}
