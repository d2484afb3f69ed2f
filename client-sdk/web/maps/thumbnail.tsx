import pLimit from "p-limit";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../server.js";

/** The server draws a preview on demand. Left alone, a page of them would take all of a browser's six connections. */
const inTurn = pLimit(3);
const fetched = new Set<string>();

export function Thumbnail({ hash }: { hash: string }): JSX.Element {
  const url = api.contentUrl(hash, "preview.png");
  const [settledUrl, setSettledUrl] = useState("");
  useEffect(() => {
    let wanted = !fetched.has(url);
    void inTurn(async () => {
      if (!wanted) return;
      await Object.assign(new Image(), { src: url })
        .decode()
        .then(
          () => fetched.add(url),
          () => {},
        );
      if (wanted) setSettledUrl(url);
    });
    return () => {
      wanted = false;
    };
  }, [url]);
  return (
    <span class="thumbnail">
      {fetched.has(url) ? <img alt="" src={url} /> : settledUrl === url && <small class="dim">No preview</small>}
    </span>
  );
}
