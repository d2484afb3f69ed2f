import proxyAddr from "proxy-addr";
import { z } from "zod";

const whole = (least: number, most: number): z.ZodType<number> => {
  const error = `expected a whole number from ${least} to ${most}`;
  const digits = z.string({ error }).regex(/^\d+$/, error).transform(Number);
  return z.union([z.number({ error }), digits], { error }).pipe(z.int({ error }).min(least, error).max(most, error));
};
const text = z.string().min(1, "expected some text");
const flag = z.union([z.boolean(), z.stringbool()], { error: "expected true or false" });
const list = z.union([z.array(z.string()), z.string().transform((joined) => joined.split(/[\s,]+/).filter(Boolean))]);
const url = (protocol: RegExp, example: string): z.ZodType<string> =>
  z.url({ protocol, error: `expected an address like ${example}` });
const secret = z.string().min(16, "expected 16 characters or more");

const isOrigin = (entry: string): boolean => entry === "*" || (URL.canParse(entry) && new URL(entry).origin === entry);

function namesProxies(entries: string[]): boolean {
  try {
    proxyAddr.compile(entries);
    return true;
  } catch {
    return false;
  }
}

const MB = 1024 * 1024;

/** Each is a flag of `lixrace serve`, an environment variable, and an option of `startServer`. */
export const SETTINGS = z.strictObject({
  host: text.default("127.0.0.1").describe("the address to listen on; 0.0.0.0 for all"),
  port: whole(0, 65535).default(2567).describe("the port; 0 picks a free one"),
  publicUrl: url(/^https?$/, "https://race.example.org")
    .optional()
    .describe("the address at which players reach the server"),
  data: text.default("data").describe("the folder of the SQLite database"),
  lix: text.optional().describe("a folder with Lix's levels and images"),
  maps: text.optional().describe("a folder with maps of your own"),
  defaultMap: text.default("lixrace/first-steps").describe("the map of a room that names none"),
  // Not every address that Postgres takes is a URL: that of a socket has a user and no host.
  databaseUrl: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "expected an address like postgres://user:password@host/database")
    .optional()
    .describe("a Postgres database to use instead of SQLite"),
  redisUrl: url(/^rediss?$/, "redis://host:6379")
    .optional()
    .describe("makes a cluster of all processes that share it and Postgres"),
  nodeName: z
    .string()
    .regex(/^[a-z0-9]{1,20}$/, "expected up to 20 small letters and digits")
    .optional()
    .describe("in a cluster, the name by which the proxy knows this process"),
  secret: secret.optional().describe("signs guest identities; without it, one is made and stored"),
  operatorToken: secret.optional().describe("frees a load test from the limits for one address"),
  adminToken: secret.optional().describe("turns on the admin API and page, which take it as a bearer token"),
  gatewayToken: secret.optional().describe("a Lix gateway that shows it is believed about its players' addresses"),
  lixPort: whole(1, 65535).optional().describe("let Lix's own client connect at this UDP port, usually 22934"),
  gatewayPort: whole(1, 65535)
    .optional()
    .describe("the UDP port of a gateway that runs by itself, for the page to name"),
  groupHours: whole(1, 100_000).default(24).describe("forget a group after this long unused"),
  retentionDays: whole(1, 100_000).optional().describe("remove matches after this many days, except records"),
  logLevel: z.enum(["silent", "error", "warn", "info", "debug"]).default("info").describe("how much to log"),
  allowedOrigins: list
    .refine((origins) => origins.every(isOrigin), "expected * or origins like https://example.org")
    .default([])
    .describe("other sites whose pages may use the server, or *"),
  trustProxy: list
    .refine(namesProxies, "expected addresses or subnets like 10.0.0.0/8")
    .default([])
    .describe("addresses or subnets whose X-Forwarded-For is believed"),
  roomsMax: whole(1, 1_000_000).default(500).describe("unfinished rooms in this process"),
  busyLatenessMs: whole(0, 60_000).default(33).describe("refuse new rooms while most ticks are this late; 0 for never"),
  roomsPerAddress: whole(1, 1_000_000).default(100).describe("unfinished rooms that one address has created"),
  connectionsPerAddress: whole(1, 1_000_000).default(300).describe("sockets from one address to this process"),
  limitLoopback: flag.default(false).describe("hold loopback to the limits for one address too"),
  messagesPerSecond: whole(1, 1_000_000).default(200).describe("drop a client that keeps sending more than this"),
  uploadBytesMax: whole(1, 64 * MB)
    .default(8 * MB)
    .describe("the size of one uploaded map with its tiles"),
  uploadsPerHour: whole(1, 1_000_000).default(60).describe("uploads from one address"),
  uploadTotalBytesMax: whole(0, 2 ** 50)
    .default(256 * MB)
    .describe("the size of all uploads together"),
  botThreads: whole(1, 64).default(1).describe("threads in which the bots of all rooms think"),
  absentTicks: whole(1, 27_000).default(1800).describe("a color nukes when its players have been gone this long"),
  matchTicksMax: whole(100, 100_000).default(27_000).describe("all colors nuke in this tick"),
  countdownTicks: whole(0, 900).default(45).describe("the countdown before a match starts or goes on"),
  idleSeconds: whole(1, 86_400).default(900).describe("close a lobby or a finished room after this long unused"),
  drainSeconds: whole(0, 86_400).default(20).describe("how long matches may go on after SIGTERM"),
});

export type Settings = z.output<typeof SETTINGS>;
export type SettingName = keyof Settings;

export class SettingError extends Error {}

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export function variableOf(name: string): string {
  const words = flagOf(name).slice(2).replaceAll("-", "_").toUpperCase();
  return ["DATABASE_URL", "REDIS_URL"].includes(words) ? words : `LIXRACE_${words}`;
}

/** Fills in the defaults. The error names each wrong setting, but not its value, which may be a secret. */
export function readSettings(given: Readonly<Record<string, unknown>>): Settings {
  const parsed = SETTINGS.refine(({ redisUrl, databaseUrl }) => !redisUrl || databaseUrl, {
    path: ["redisUrl"],
    error: "a cluster needs Postgres too: set DATABASE_URL",
  }).safeParse(given);
  if (parsed.success) return parsed.data;
  const explain = ({ path: [name], message }: z.core.$ZodIssue): string =>
    typeof name === "string" ? `${flagOf(name)} (${variableOf(name)}): ${message}` : message;
  throw new SettingError([...new Set(parsed.error.issues.map(explain))].join("; "));
}
