import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api } from "../server.js";

export function Thumbnail({ hash }: { hash: string }): JSX.Element {
  const [failedHash, setFailedHash] = useState("");
  return (
    <span class="thumbnail">
      {failedHash === hash ? (
        <small class="dim">No preview</small>
      ) : (
        <img alt="" loading="lazy" src={api.contentUrl(hash, "preview.png")} onError={() => setFailedHash(hash)} />
      )}
    </span>
  );
}
