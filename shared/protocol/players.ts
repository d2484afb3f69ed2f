/** The answer to `POST /api/identity`. The token is the `identity` option on joining. */
export interface GuestIdentity {
  readonly id: string;
  readonly token: string;
}
