import { randomBytes, type webcrypto } from "node:crypto";
import { SignJWT } from "jose/jwt/sign";
import { jwtVerify } from "jose/jwt/verify";
import type { GuestIdentity } from "../../shared/protocol/http.js";

const ALGORITHM = "HS256";
const AUDIENCE = "lixrace/guest";
const ID_BYTES = 12;

/** A guest is nothing but a signed random id: none is stored, and none expires. */
export class Identities {
  private constructor(private readonly key: webcrypto.CryptoKey) {}

  static async signingWith(secret: string): Promise<Identities> {
    const hmac = { name: "HMAC", hash: "SHA-256" };
    return new Identities(await crypto.subtle.importKey("raw", Buffer.from(secret), hmac, false, ["sign", "verify"]));
  }

  async issue(): Promise<GuestIdentity> {
    const id = randomBytes(ID_BYTES).toString("hex");
    const claims = new SignJWT().setProtectedHeader({ alg: ALGORITHM }).setSubject(id).setAudience(AUDIENCE);
    return { id, token: await claims.setIssuedAt().sign(this.key) };
  }

  /** The guest's id, or undefined if this service did not issue the token. */
  async verify(token: string): Promise<string | undefined> {
    try {
      return (await jwtVerify(token, this.key, { algorithms: [ALGORITHM], audience: AUDIENCE })).payload.sub;
    } catch {
      return undefined;
    }
  }
}
