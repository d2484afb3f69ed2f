import type {
  GuestIdentity,
  LinkCode,
  MatchSummary,
  NamedIdentity,
  OwnProfile,
  OwnUpload,
  RecoveryKey,
  RenewedIdentity,
  SignIn,
  SolvedMap,
} from "../../shared/protocol/http.js";
import type { Input } from "../../shared/race/index.js";
import { hasCode } from "./error.js";
import type { Http, HttpCall } from "./http.js";
import type { StoredValue } from "./stored-value.js";

/** The player that a client is. The identity is made on first use, and all tabs of a browser share it. */
export class Account {
  private issuing: Promise<GuestIdentity> | undefined;

  constructor(
    private readonly http: Http,
    private readonly stored: StoredValue<GuestIdentity>,
    private anonymous: boolean,
  ) {}

  /** The identity, if there is one yet. */
  get saved(): GuestIdentity | undefined {
    return this.anonymous ? undefined : this.stored.get();
  }

  /** Calls back whenever the identity changes, in any tab, until the returned function is called. */
  watch(listener: (identity: GuestIdentity | undefined) => void): () => void {
    return this.stored.watch(listener);
  }

  async identity(): Promise<GuestIdentity> {
    const kept = this.stored.get();
    if (kept) return kept;
    this.issuing ??= this.http.json<GuestIdentity>("api/identity", { body: {} }).finally(() => {
      this.issuing = undefined;
    });
    const issued = await this.issuing;
    // Another tab may have been quicker, and be playing under its own already.
    return this.stored.get() ?? this.keep(issued);
  }

  async profile(): Promise<OwnProfile> {
    const profile = await this.call<OwnProfile>("api/identity");
    // Behind a site's login, someone else may have logged in since the identity was kept.
    if (profile.login && this.saved?.id !== profile.id) await this.signIn({});
    return profile;
  }

  rename(name: string): Promise<OwnProfile> {
    return this.call("api/identity", { method: "PATCH", body: { name } });
  }

  /** A code with which another device can `signIn`, once and for ten minutes. */
  newLinkCode(): Promise<LinkCode> {
    return this.call("api/identity/links", { body: {} });
  }

  /** Voids the key before it. The server cannot show it a second time. */
  newRecoveryKey(): Promise<RecoveryKey> {
    return this.call("api/identity/recovery-key", { body: {} });
  }

  /** Becomes the player of a link code or a recovery key from the next join on, even if the client was anonymous. */
  async signIn(proof: SignIn): Promise<NamedIdentity> {
    const identity = await this.http.json<NamedIdentity>("api/identity", { body: proof });
    this.anonymous = false;
    this.keep(identity);
    return identity;
  }

  /** Voids every other device's token. If there was a recovery key, show the player the new one. */
  async signOutOthers(): Promise<RenewedIdentity> {
    const renewed = await this.call<RenewedIdentity>("api/identity/sign-out", { body: {} });
    this.keep(renewed);
    return renewed;
  }

  /** Signs this device out. The player stays on the server, for their other devices and their recovery key. */
  forget(): void {
    this.stored.set(undefined);
  }

  /** For good. The player's matches stay, without a name. */
  async delete(): Promise<void> {
    await this.withToken((token) => this.http.perform("api/identity", { method: "DELETE", token }));
    this.forget();
  }

  /** The best time trial and the best practice run on each map. */
  solvedMaps(): Promise<SolvedMap[]> {
    return this.call("api/identity/solved");
  }

  uploads(): Promise<OwnUpload[]> {
    return this.call("api/identity/uploads");
  }

  /** Has the server check and keep a run that solves a map: the inputs of player 0, who plays garden. */
  savePractice(map: string, inputs: readonly Input[]): Promise<MatchSummary> {
    return this.call("api/practice", { query: { map }, body: { inputs } });
  }

  /** Makes a call as this player, and as a new one if the server no longer knows the token. */
  async withToken<T>(call: (token?: string) => Promise<T>): Promise<T> {
    const token = await this.token();
    try {
      return await call(token);
    } catch (error) {
      if (token === undefined || !hasCode(error, "identity/invalid")) throw error;
      if (this.saved?.token === token) this.forget();
      return call(await this.token());
    }
  }

  private async token(): Promise<string | undefined> {
    return this.anonymous ? undefined : (await this.identity()).token;
  }

  private call<T>(path: string, call: HttpCall = {}): Promise<T> {
    return this.withToken((token) => this.http.json(path, { ...call, token }));
  }

  /** Only these two fields: a name changes, and a recovery key must not lie in storage. */
  private keep({ id, token }: GuestIdentity): GuestIdentity {
    this.stored.set({ id, token });
    return { id, token };
  }
}
