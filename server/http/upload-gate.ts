import { promisify } from "node:util";
import express, { type Request, type Response } from "express";
import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import { Refusal } from "../refusal.js";
import { tooLarge } from "./errors.js";

const SECONDS_PER_HOUR = 3600;
/** The bodies in memory may add up to this many of the largest size. */
const FULL_BODIES_MAX = 4;
/** Fewer, so that one slow sender cannot shut the others out. */
const FULL_BODIES_OF_ONE_ADDRESS_MAX = 2;

/** Lets uploads in as far as their size, their rate and the server's memory allow. */
export class UploadGate {
  private readonly allowance: RateLimiterMemory;
  private readonly readBody: (request: Request, response: Response) => Promise<void>;
  private readonly underWay = new Set<{ readonly address: string; readonly bytes: number }>();

  constructor(
    private readonly bytesMax: number,
    private readonly uploadsPerHour: number,
  ) {
    this.allowance = new RateLimiterMemory({ points: uploadsPerHour, duration: SECONDS_PER_HOUR });
    this.readBody = promisify(express.raw({ type: () => true, limit: bytesMax, inflate: false }));
  }

  /** Hands `use` the body, whatever its content type. It counts as in memory until that ends, even if its sender leaves. */
  async admit<T>(request: Request, response: Response, use: (body: Uint8Array) => Promise<T>): Promise<T> {
    const upload = { address: request.ip ?? "", bytes: Number(request.get("Content-Length") ?? this.bytesMax) };
    if (upload.bytes > this.bytesMax) throw tooLarge(this.bytesMax);
    this.underWay.add(upload);
    try {
      this.checkMemory(upload.address);
      await this.checkRate(upload.address, response);
      await this.readBody(request, response);
      if (!request.body?.length) throw new Refusal("upload/malformed", "the body is empty; send the file as the body");
      return await use(request.body);
    } finally {
      this.underWay.delete(upload);
    }
  }

  private checkMemory(address: string): void {
    const all = [...this.underWay];
    const fullBodies = (uploads: typeof all): number =>
      uploads.reduce((sum, { bytes }) => sum + bytes, 0) / this.bytesMax;
    const own = all.filter((upload) => upload.address === address);
    if (fullBodies(all) > FULL_BODIES_MAX || fullBodies(own) > FULL_BODIES_OF_ONE_ADDRESS_MAX) {
      throw new Refusal("maps/busy", "too many uploads are under way; try again soon");
    }
  }

  private async checkRate(address: string, response: Response): Promise<void> {
    try {
      await this.allowance.consume(address);
    } catch (refused) {
      if (!(refused instanceof RateLimiterRes)) throw refused;
      const seconds = Math.ceil(refused.msBeforeNext / 1000);
      response.set("Retry-After", String(seconds));
      const message = `an address may upload ${this.uploadsPerHour} files an hour; try again in ${seconds} seconds`;
      throw new Refusal("upload/too-often", message);
    }
  }
}
