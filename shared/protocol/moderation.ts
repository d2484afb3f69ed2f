// What the store keeps for operators. Times are ISO 8601.
import type { MapRef } from "./maps.js";
import type { ChatLine } from "./messages.js";

/** Names a player, an address or both. */
export interface NewBan {
  readonly kind: "ban" | "mute";
  readonly player?: string;
  readonly address?: string;
  readonly minutes: number;
  readonly reason: string;
}

export interface Ban extends Omit<NewBan, "minutes"> {
  readonly id: string;
  /** The player's name, in the list of bans. */
  readonly name?: string;
  readonly at: string;
  readonly until: string;
}

export interface ReportedPerson {
  readonly name: string;
  readonly tag: string;
  readonly playerId?: string;
  readonly address?: string;
}

export interface NewReport {
  /** The group's. */
  readonly code: string;
  readonly reporter: ReportedPerson;
  readonly reported: ReportedPerson;
  readonly reason: string;
  readonly chat: readonly ChatLine[];
}

export interface Report extends NewReport {
  readonly id: string;
  readonly at: string;
}

export interface NewAuditEntry {
  readonly action: string;
  /** Where the operator was. */
  readonly address?: string;
  readonly details: Readonly<Record<string, unknown>>;
}

export interface AuditEntry extends NewAuditEntry {
  readonly id: string;
  readonly at: string;
}

export interface StoredUpload {
  readonly map: MapRef;
  readonly bytes: number;
  /** Of whoever sent it first. */
  readonly address?: string;
  readonly playerId?: string;
  readonly at: string;
}

/** A match that failed, or could not be read back. Its journal is kept to find out why. */
export interface SetAsideMatch {
  readonly matchId: string;
  readonly reason: string;
  /** The last confirmed tick that was journaled. */
  readonly tick: number;
  readonly at: string;
}
