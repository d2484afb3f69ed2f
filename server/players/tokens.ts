import type { webcrypto } from "node:crypto";
import { SignJWT } from "jose/jwt/sign";
import { jwtVerify } from "jose/jwt/verify";

const ALGORITHM = "HS256";
const AUDIENCE = "lixrace/guest";

/** What a token says. It counts as long as its generation is the stored player's, which signing out raises. */
export interface TokenClaims {
  readonly id: string;
  readonly generation: number;
}

/** Signs and checks players' tokens. None is stored, and none expires. */
export class Tokens {
  private constructor(private readonly key: webcrypto.CryptoKey) {}

  static async signingWith(secret: string): Promise<Tokens> {
    const hmac = { name: "HMAC", hash: "SHA-256" };
    return new Tokens(await crypto.subtle.importKey("raw", Buffer.from(secret), hmac, false, ["sign", "verify"]));
  }

  sign({ id, generation }: TokenClaims): Promise<string> {
    const claims = new SignJWT({ generation }).setProtectedHeader({ alg: ALGORITHM });
    return claims.setSubject(id).setAudience(AUDIENCE).setIssuedAt().sign(this.key);
  }

  /** Undefined if this service did not sign it. */
  async read(token: string): Promise<TokenClaims | undefined> {
    try {
      const options = { algorithms: [ALGORITHM], audience: AUDIENCE };
      // Version 0.1.0 wrote no generation.
      const { sub, generation = 0 } = (await jwtVerify<{ generation?: number }>(token, this.key, options)).payload;
      return sub === undefined ? undefined : { id: sub, generation };
    } catch {
      return undefined;
    }
  }
}
