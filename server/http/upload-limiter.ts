import { promisify } from "node:util";
import express, { type Request, type Response } from "express";
import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import type { UploadBody } from "../maps/upload-body.js";
import { Refusal } from "../refusal.js";
import { tooLarge } from "./errors.js";

const SECONDS_PER_HOUR = 3600;

/** Counts what each address does in an hour. A caller without an address is exempt. */
export class HourlyLimit {
  private readonly limiter: RateLimiterMemory;

  constructor(readonly count: number) {
    this.limiter = new RateLimiterMemory({ points: count, duration: SECONDS_PER_HOUR });
  }

  /** Counts one, and gives the seconds to wait if that was one too many. */
  async spend(address: string | undefined): Promise<number | undefined> {
    try {
      if (address !== undefined) await this.limiter.consume(address);
      return undefined;
    } catch (refused) {
      if (!(refused instanceof RateLimiterRes)) throw refused;
      return Math.ceil(refused.msBeforeNext / 1000);
    }
  }
}

interface Body {
  readonly address: string | undefined;
  /** As far as they have come. */
  bytes: number;
  /** Absent once all of it is there. */
  drop?: () => void;
}

/**
 * Reads the bodies of uploads within a total of memory, of which one address gets half. Only bytes that have come
 * count, and past the total the largest unfinished body gives way, so a slow sender keeps nobody out.
 */
export class UploadLimiter {
  private readonly bodies = new Set<Body>();

  constructor(private readonly totalBytesMax: number) {}

  /** The body counts as in memory until `use` ends, even if its sender leaves. */
  async read<T>(
    response: Response,
    { address, bytesMax }: { readonly address: string | undefined; readonly bytesMax: number },
    use: (body: UploadBody) => Promise<T>,
  ): Promise<T> {
    const request: Request = response.req;
    if (Number(request.get("Content-Length")) > bytesMax) throw tooLarge(bytesMax);
    const body: Body = { address, bytes: 0 };
    const dropped = new Promise<never>((_, reject) => {
      body.drop = () => {
        // Closing the connection frees what has come so far.
        response.set("Connection", "close");
        reject(new Refusal("maps/busy", "too many uploads are under way; try again soon"));
      };
    });
    this.bodies.add(body);
    try {
      request.on("data", (chunk: Buffer) => this.count(body, chunk.length));
      const readRaw = promisify(express.raw({ type: () => true, limit: bytesMax, inflate: false }));
      await Promise.race([dropped, readRaw(request, response)]);
      body.drop = undefined;
      if (!request.body?.length) throw new Refusal("upload/malformed", "the body is empty; send the file as the body");
      return await use({ bytes: request.body, isJson: Boolean(request.is("json")) });
    } finally {
      this.bodies.delete(body);
    }
  }

  private count(body: Body, bytes: number): void {
    body.bytes += bytes;
    const own = [...this.bodies].filter(({ address }) => address !== undefined && address === body.address);
    this.fit(own, this.totalBytesMax / 2);
    this.fit([...this.bodies], this.totalBytesMax);
  }

  private fit(bodies: readonly Body[], bytesMax: number): void {
    if (bodies.reduce((sum, { bytes }) => sum + bytes, 0) <= bytesMax) return;
    const [largest] = bodies.filter(({ drop }) => drop).sort((a, b) => b.bytes - a.bytes);
    largest?.drop?.();
    this.bodies.delete(largest);
  }
}
