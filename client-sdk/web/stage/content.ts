import type { Api } from "../../sdk/index.js";

/** Names a map, as a match's state and the map list do. */
export interface MapKey {
  readonly kind: string;
  readonly hash: string;
}

/** One of a map's files. */
export async function fetchContent(api: Api, hash: string, name: string): Promise<Response> {
  const response = await fetch(api.contentUrl(hash, name));
  if (!response.ok) throw new Error(`${name} was answered with HTTP status ${response.status}`);
  return response;
}
