import type { Response } from "express";
import { Refusal } from "../refusal.js";

const TOTAL_BYTES = 64 * 1024 * 1024;
const SENDING_MS_MAX = 120_000;

/** Bounds the memory of large answers, from when one is read until its last byte has left. */
export class AnswerBudget {
  private used = 0;
  private readonly usedBy = new Map<string | undefined, number>();

  /** An answer may take half of what is free, and an address half of all, so that small answers always fit. */
  async send(
    response: Response,
    address: string | undefined,
    bytes: number,
    read: () => Promise<Uint8Array>,
  ): Promise<void> {
    if (address !== undefined && (this.usedBy.get(address) ?? 0) >= TOTAL_BYTES / 2) {
      throw new Refusal("limit/requests", "This address has too many downloads under way. Try again shortly.");
    }
    if (this.used > 0 && bytes > (TOTAL_BYTES - this.used) / 2) {
      throw new Refusal("store/unavailable", "Too many long matches are being downloaded. Try again shortly.");
    }
    if (response.closed) return;
    const closed = new Promise((resolve) => response.once("close", resolve));
    const tooSlow = setTimeout(() => response.destroy(), SENDING_MS_MAX);
    this.charge(address, bytes);
    try {
      const body = await read();
      // Not `send`, which would hash it for an ETag on the thread that runs the ticks.
      response.set("Content-Length", String(body.length)).end(body);
      await closed;
    } finally {
      clearTimeout(tooSlow);
      this.charge(address, -bytes);
    }
  }

  private charge(address: string | undefined, bytes: number): void {
    this.used += bytes;
    const own = (this.usedBy.get(address) ?? 0) + bytes;
    if (own > 0) this.usedBy.set(address, own);
    else this.usedBy.delete(address);
  }
}
