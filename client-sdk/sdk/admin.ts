import type {
  AdminPageQuery,
  AdminRoom,
  AuditEntry,
  Ban,
  GroupDetails,
  NewBan,
  Renaming,
  Report,
  ReservedRoom,
  SetAsideMatch,
  StoredUpload,
} from "../../shared/protocol/admin.js";
import type { PlayerProfile } from "../../shared/protocol/http.js";
import { baseUrlOf, Http, segment } from "./http.js";

/** The routes that `--admin-token` turns on, typed. Every failure is a `LixraceError`. */
export class AdminClient {
  private readonly http: Http;

  constructor(url: string, adminToken: string) {
    this.http = new Http(`${baseUrlOf(url)}api/admin/`, {}, adminToken);
  }

  /** Rejects if the token is wrong. */
  checkToken(): Promise<void> {
    return this.http.perform("", {});
  }

  /** Every live room of every process, the private ones too. */
  rooms(): Promise<AdminRoom[]> {
    return this.http.json("rooms");
  }

  /** Opens a group with reserved seats and no host. */
  openRoom(room: ReservedRoom): Promise<{ readonly code: string }> {
    return this.http.json("rooms", { body: room });
  }

  /** A group's live room and its results. */
  group(code: string): Promise<GroupDetails> {
    return this.http.json(`rooms/${segment(code)}`);
  }

  /** Ends the group, and a match that it is playing. */
  closeRoom(code: string): Promise<void> {
    return this.remove("rooms", code);
  }

  /** The bans and mutes that are in force. */
  bans(): Promise<Ban[]> {
    return this.http.json("bans");
  }

  ban(ban: NewBan): Promise<Ban> {
    return this.http.json("bans", { body: ban });
  }

  liftBan(id: string): Promise<void> {
    return this.remove("bans", id);
  }

  sendNotice(text: string): Promise<void> {
    return this.http.perform("notices", { body: { text } });
  }

  /** The player with that id, or those whose names begin so. */
  findPlayers(q: string): Promise<PlayerProfile[]> {
    return this.http.json("players", { query: { q } });
  }

  renamePlayer(id: string, renaming: Renaming): Promise<void> {
    return this.http.perform(`players/${segment(id)}`, { method: "PATCH", body: renaming });
  }

  removeMatch(matchId: string): Promise<void> {
    return this.remove("matches", matchId);
  }

  /** The match that set it stays. */
  removeRecord(matchId: string): Promise<void> {
    return this.remove("records", matchId);
  }

  /** Newest first. */
  uploads(query: { readonly limit?: number } = {}): Promise<StoredUpload[]> {
    return this.http.json("uploads", { query });
  }

  removeUpload(hash: string): Promise<void> {
    return this.remove("uploads", hash);
  }

  reports(query: AdminPageQuery = {}): Promise<Report[]> {
    return this.http.json("reports", { query });
  }

  dismissReport(id: string): Promise<void> {
    return this.remove("reports", id);
  }

  audit(query: AdminPageQuery = {}): Promise<AuditEntry[]> {
    return this.http.json("audit", { query });
  }

  failedMatches(): Promise<SetAsideMatch[]> {
    return this.http.json("failed-matches");
  }

  /** JSON with the header and the inputs of a failed match. */
  journal(matchId: string): Promise<Blob> {
    return this.http.send(`failed-matches/${segment(matchId)}`, {}, (response) => response.blob());
  }

  private remove(list: string, id: string): Promise<void> {
    return this.http.perform(`${list}/${segment(id)}`, { method: "DELETE" });
  }
}
