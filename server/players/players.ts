import { createHash, randomBytes, randomInt } from "node:crypto";
import type { Request } from "express";
import pTimeout from "p-timeout";
import type { Logger } from "pino";
import { z } from "zod";
import type { LinkCode, NamedIdentity, OwnProfile, RenewedIdentity, SignIn } from "../../shared/protocol/http.js";
import { GROUP_CODE_ALPHABET, NAME_LENGTH_MAX } from "../../shared/protocol/messages.js";
import { NAME } from "../../shared/protocol/requests.js";
import { tagOf } from "../../shared/protocol/tag.js";
import { Refusal } from "../refusal.js";
import { isKey } from "../store/keys.js";
import type { QueryQueue } from "../store/query-queue.js";
import type { Credentials, StoredPlayer } from "../store/sql/accounts.js";
import type { Tokens } from "./tokens.js";

const ID_BYTES = 12;
const LINK_LENGTH = 8;
const LINK_MS = 10 * 60_000;
const RECOVERY_KEY_LENGTH = 24;
const AUTHENTICATE_MS_MAX = 5000;

/** A user of the site's own login. The id becomes the player's public id. */
export interface Login {
  readonly id: string | number;
  readonly name: string;
}

/** Says whose request this is. It refuses by throwing, or by giving nothing. */
export type Authenticate = (request: Request) => Login | undefined | null | Promise<Login | undefined | null>;

const LOGIN = z.object({
  id: z.union([z.string(), z.int()]).transform(String).refine(isKey, "expected 1 to 200 printable characters"),
  // The site has its own rules for names, so one that breaks ours is cut or replaced, not refused.
  name: z.string().transform((name) => NAME.safeParse(name.slice(0, NAME_LENGTH_MAX)).data || undefined),
});

/** Whoever has sent a request, with what they say about themselves. */
export interface Visitor {
  readonly request: Request;
  readonly token?: string;
  /** Becomes the player's name, unless theirs is fixed. */
  readonly name?: string;
  /** For bans. */
  readonly address?: string;
}

export interface Admitted {
  /** With the name that is in force. Absent without an identity. */
  readonly player?: StoredPlayer;
  /** In milliseconds since 1970. */
  readonly mutedUntil?: number;
}

/** Who people are: their tokens, or the site's login in place of those, and their ways from one device to another. */
export class Players {
  constructor(
    private readonly queries: QueryQueue,
    private readonly tokens: Tokens,
    private readonly logger: Logger,
    private readonly authenticate?: Authenticate,
  ) {}

  /** Lets someone into a room, or lets them store something, at the cost of one query. Refuses the banned. */
  async admit(visitor: Visitor): Promise<Admitted> {
    const { player, bannedUntil, banReason, mutedUntil } = await this.check(visitor);
    if (bannedUntil === undefined) return { player, mutedUntil };
    const until = `${new Date(bannedUntil).toISOString().slice(0, 16).replace("T", " ")} UTC`;
    throw new Refusal("player/banned", `You are banned from this server until ${until}. ${banReason}`.trim());
  }

  /** The player who asks, banned or not. Refuses whoever is none. */
  async identify(visitor: Visitor): Promise<StoredPlayer> {
    return required((await this.check(visitor)).player);
  }

  /** For a route that strangers may use too. */
  async recognize(visitor: Visitor): Promise<StoredPlayer | undefined> {
    try {
      return await this.identify(visitor);
    } catch (error) {
      if (error instanceof Refusal && error.code === "identity/needed") return undefined;
      throw error;
    }
  }

  /** The player who asks, in order to store something. Refuses the banned too. */
  async admitPlayer(visitor: Visitor): Promise<StoredPlayer> {
    return required((await this.admit(visitor)).player);
  }

  /** Stored matches keep the name under which they were played. */
  async rename(visitor: Visitor, name: string): Promise<StoredPlayer> {
    const player = await this.admitPlayer({ ...visitor, name });
    if (player.name === name) return player;
    const giver = player.nameFixed ? "An operator" : "The login of this site";
    throw new Refusal("http/bad-request", `${giver} gave you your name, so it cannot be changed here.`, {
      status: 403,
    });
  }

  /** A token of the site's user, of the player that a link code or recovery key stands for, or of a new player. */
  async signIn(request: Request, { link, recoveryKey }: SignIn): Promise<NamedIdentity> {
    if (this.authenticate) return this.identityOf(await this.identify({ request }));
    let account: StoredPlayer | undefined;
    if (link !== undefined) account = await this.queries.call("redeemLink", digestOf(link));
    else if (recoveryKey !== undefined) account = await this.queries.call("findByRecoveryKey", digestOf(recoveryKey));
    else return this.newGuest();
    if (!account) throw new Refusal("identity/unknown-link");
    return this.identityOf(account);
  }

  async newGuest(): Promise<NamedIdentity> {
    return this.identityOf(await this.queries.call("addPlayer", randomBytes(ID_BYTES).toString("hex")));
  }

  async ownProfile({ id, nameFixed, hasRecoveryKey }: StoredPlayer): Promise<OwnProfile> {
    const profile = await this.queries.call("findProfile", id);
    if (!profile) throw signedOut();
    const login = this.authenticate !== undefined;
    return { ...profile, hasRecoveryKey, nameFixed: nameFixed || login, login };
  }

  async newLink({ id }: StoredPlayer): Promise<LinkCode> {
    const code = randomCode(LINK_LENGTH);
    return { code, expiresAt: await this.queries.call("addLink", id, digestOf(code), LINK_MS) };
  }

  async newRecoveryKey({ id }: StoredPlayer): Promise<string> {
    const key = randomRecoveryKey();
    await this.queries.call("setRecoveryKey", id, digestOf(key));
    return key;
  }

  /** The old recovery key goes too, since any of the other devices may have made it. */
  async signOutOthers(account: StoredPlayer): Promise<RenewedIdentity> {
    const recoveryKey = account.hasRecoveryKey ? randomRecoveryKey() : undefined;
    const renewed = await this.queries.call("signOut", account, recoveryKey && digestOf(recoveryKey));
    if (!renewed) throw signedOut();
    return { ...(await this.identityOf(renewed)), recoveryKey };
  }

  delete({ id }: StoredPlayer): Promise<void> {
    return this.queries.call("deletePlayer", id);
  }

  private async check(visitor: Visitor): Promise<Admitted & { bannedUntil?: number; banReason?: string }> {
    const credentials = await this.credentialsOf(visitor);
    if (!credentials && visitor.address === undefined) return {};
    const checked = await this.queries.call("checkVisitor", credentials, visitor.address);
    if (credentials && !checked.player) throw signedOut();
    return checked;
  }

  /** With a login, tokens count for nothing: one would outlast the site's own session. */
  private async credentialsOf({ request, token, name }: Visitor): Promise<Credentials | undefined> {
    if (this.authenticate) return this.askLogin(this.authenticate, request);
    if (token === undefined) return undefined;
    const claims = await this.tokens.read(token);
    if (!claims) throw new Refusal("identity/invalid", "This server did not sign that identity.");
    return { ...claims, name: name || undefined };
  }

  private async askLogin(authenticate: Authenticate, request: Request): Promise<Credentials> {
    const answer = (async () => authenticate(request))().catch((err) => {
      this.logger.debug({ err }, "authenticate refused a request");
    });
    const message = new Refusal("identity/needed", "The login of this site does not answer.", { status: 503 });
    const user = await pTimeout(answer, { milliseconds: AUTHENTICATE_MS_MAX, message });
    if (!user) throw new Refusal("identity/needed", "Log in to this site first.");
    const login = LOGIN.safeParse(user);
    if (!login.success) throw new Error(`authenticate must give {id, name}: ${z.prettifyError(login.error)}`);
    return login.data;
  }

  private async identityOf({ id, name, generation }: StoredPlayer): Promise<NamedIdentity> {
    return { id, token: await this.tokens.sign({ id, generation }), name, tag: tagOf(id) };
  }
}

function required(player: StoredPlayer | undefined): StoredPlayer {
  if (!player) throw new Refusal("identity/needed", "Send a player's token as Authorization: Bearer TOKEN.");
  return player;
}

function signedOut(): Refusal {
  return new Refusal("identity/invalid", "That token has been signed out, or its player has been deleted.");
}

function randomCode(length: number): string {
  return Array.from({ length }, () => GROUP_CODE_ALPHABET[randomInt(GROUP_CODE_ALPHABET.length)]).join("");
}

function randomRecoveryKey(): string {
  return randomCode(RECOVERY_KEY_LENGTH).replace(/(.{4})(?=.)/g, "$1-");
}

/** Only this is stored of a code. It is the same however the code was typed or pasted. */
function digestOf(code: string): string {
  const plain = code
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[^0-9A-Z]/g, "");
  return createHash("sha256").update(plain).digest("hex");
}
