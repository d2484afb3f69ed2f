import type { MapRef } from "./maps.js";

/** The body of `POST /api/identity`. With neither field it makes a new player. */
export interface SignIn {
  readonly link?: string;
  readonly recoveryKey?: string;
}

/** The token signs in: as the `identity` option on joining, or as `Authorization: Bearer TOKEN`. */
export interface GuestIdentity {
  readonly id: string;
  readonly token: string;
}

/** The answer to `POST /api/identity`. */
export interface NamedIdentity extends GuestIdentity {
  readonly name: string;
  readonly tag: string;
}

/** The answer to `POST /api/identity/sign-out`, which voids every other token, link code and recovery key. */
export interface RenewedIdentity extends NamedIdentity {
  /** Takes the place of the old one, if there was one. */
  readonly recoveryKey?: string;
}

/** `GET /api/players/:id`. `GET /api/ratings?limit=N&after=ID` gives a list of these, best first. */
export interface PlayerProfile {
  readonly id: string;
  readonly name: string;
  readonly tag: string;
  readonly rating: number;
  /** The rating rests on too few matches to say much. */
  readonly provisional: boolean;
  readonly matches: number;
  readonly wins: number;
  readonly ratedMatches: number;
}

/** `GET /api/identity`, and the answer to `PATCH /api/identity` with `{name}`. */
export interface OwnProfile extends PlayerProfile {
  readonly hasRecoveryKey: boolean;
  /** An operator or the site's login gave the name, and the player cannot change it. */
  readonly nameFixed: boolean;
  /** Signed in by the login of the site, so link codes and recovery keys are of no use. */
  readonly login: boolean;
}

/** `GET /api/players/:id/ratings` gives a list of these, oldest first: the rating after each match that counted. */
export interface RatingPoint {
  /** ISO 8601. */
  readonly at: string;
  readonly rating: number;
}

/** The answer to `POST /api/identity/links`. It is good once. */
export interface LinkCode {
  readonly code: string;
  /** ISO 8601. */
  readonly expiresAt: string;
}

/** The answer to `POST /api/identity/recovery-key`. It is shown only this once, and voids the one before. */
export interface RecoveryKey {
  readonly recoveryKey: string;
}

/** `GET /api/identity/uploads` gives a list of these, newest first. */
export interface OwnUpload {
  readonly map: MapRef;
  /** ISO 8601. */
  readonly uploadedAt: string;
}
