import { StoreError } from "../failure.js";

/**
 * For each of psql's modes, the modes of pg to try in turn. pg itself tries only one, and its `prefer` is TLS with
 * no check of the certificate. `no-verify` is pg's own.
 */
const SSL_MODES: Readonly<Record<string, readonly string[]>> = {
  disable: ["disable"],
  allow: ["disable", "prefer"],
  prefer: ["prefer", "disable"],
  require: ["require"],
  "verify-ca": ["verify-ca"],
  "verify-full": ["verify-full"],
  "no-verify": ["prefer"],
};

export interface PostgresUrl {
  /** The host and the database. */
  readonly place: string;
  /** For pg, in the order in which psql would try them. */
  readonly attempts: readonly string[];
}

/** Reads a URL as psql does. One whose password has spilled into another part is refused without being shown. */
export function parsePostgresUrl(url: string): PostgresUrl {
  // A user may stand without a host, for a socket that the query names.
  const standard = url.replace("@/", "@localhost/");
  const parsed = /^postgres(ql)?:\/\//.test(url) && URL.canParse(standard) ? new URL(standard) : undefined;
  if (!parsed || [parsed.pathname, parsed.hash, ...parsed.searchParams.keys()].some((part) => part.includes("@"))) {
    throw new StoreError(
      "The database URL must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
        "with any / ? # or @ in the password percent-encoded.",
    );
  }
  const query = parsed.searchParams;
  const host = query.get("host") ?? (parsed.host.replace(/%2f/gi, "/") || process.env.PGHOST || "localhost");
  const rootFile = query.get("sslrootcert") ?? "";
  const modes = host.startsWith("/") ? ["disable"] : modesOf(query, rootFile);
  // Of a parameter that stands twice, pg takes the last.
  const more = `${url.includes("?") ? "&" : "?"}uselibpqcompat=true${rootFile === "system" ? "&sslrootcert=" : ""}`;
  return { place: host + parsed.pathname, attempts: modes.map((mode) => `${url}${more}&sslmode=${mode}`) };
}

function modesOf(query: URLSearchParams, rootFile: string): readonly string[] {
  const asksForTls = rootFile !== "" || query.has("sslcert") || ["true", "1"].includes(query.get("ssl") ?? "");
  const mode = query.get("sslmode") ?? (asksForTls ? "verify-full" : process.env.PGSSLMODE || "prefer");
  if (!Object.hasOwn(SSL_MODES, mode)) {
    throw new StoreError(`The database's sslmode must be one of ${Object.keys(SSL_MODES).join(", ")}.`);
  }
  // Anyone can get a certificate from the system's authorities, so with those the host's name has to be checked too.
  const trustsSystem = rootFile === "system" || (rootFile === "" && mode === "verify-ca");
  return trustsSystem ? ["verify-full"] : SSL_MODES[mode];
}
