import { atom } from "nanostores";
import { LixraceClient, type ServerInfo } from "../sdk/index.js";

const INFO_RETRY_MS = 3000;

/** The server is wherever the page came from, with any path prefix. */
export const client = new LixraceClient(new URL(".", location.href).href);
export const { api } = client;

export const serverInfo = atom<ServerInfo | undefined>(undefined);

export function fetchServerInfo(): void {
  api.info().then(
    (info) => serverInfo.set(info),
    () => setTimeout(fetchServerInfo, INFO_RETRY_MS),
  );
}

/** A link for others: by the server's public address if it has one. */
export function shareableLink(hash: string, info: ServerInfo | undefined): string {
  return (info?.publicUrl?.replace(/\/*$/, "/") ?? api.baseUrl) + hash;
}
