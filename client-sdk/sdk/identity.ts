import type { GuestIdentity } from "../../shared/protocol/http.js";
import { hasCode } from "./error.js";
import type { Http } from "./http.js";
import type { StoredValue } from "./stored-value.js";

/** Who a client is: a token that is made on first use, and that all tabs of a browser share. */
export class Identity {
  private issuing: Promise<GuestIdentity> | undefined;

  constructor(
    private readonly http: Http,
    private readonly saved: StoredValue<GuestIdentity>,
    private readonly anonymous: boolean,
  ) {}

  async get(): Promise<GuestIdentity> {
    const kept = this.saved.get();
    if (kept) return kept;
    this.issuing ??= this.http.json<GuestIdentity>("api/identity", { body: {} }).finally(() => {
      this.issuing = undefined;
    });
    const issued = await this.issuing;
    // Another tab may have been quicker, and be playing under its own already.
    const identity = this.saved.get() ?? issued;
    this.saved.set(identity);
    return identity;
  }

  /** Makes a call as this player, and as a new one if the server no longer knows the token. */
  async withToken<T>(call: (token?: string) => Promise<T>): Promise<T> {
    const token = await this.token();
    try {
      return await call(token);
    } catch (error) {
      if (token === undefined || !hasCode(error, "identity/invalid")) throw error;
      if (this.saved.get()?.token === token) this.saved.set(undefined);
      return call(await this.token());
    }
  }

  private async token(): Promise<string | undefined> {
    return this.anonymous ? undefined : (await this.get()).token;
  }
}
