import express, { type RequestHandler } from "express";
import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import { Refusal } from "../refusal.js";
import { tooLarge } from "./errors.js";

const SECONDS_PER_HOUR = 3600;
/** Bodies in memory at one time may add up to this many of the largest size. */
const FULL_BODIES_AT_ONCE_MAX = 4;

/** Admits an upload within the limits, and leaves its bytes in `request.body`, whatever its content type. */
export function uploadGate(bytesMax: number, uploadsPerHour: number): RequestHandler[] {
  const allowance = new RateLimiterMemory({ points: uploadsPerHour, duration: SECONDS_PER_HOUR });
  let reservedBytes = 0;

  const limitRate: RequestHandler = async (request, response, next) => {
    try {
      await allowance.consume(request.ip ?? "");
    } catch (refused) {
      if (!(refused instanceof RateLimiterRes)) throw refused;
      const seconds = Math.ceil(refused.msBeforeNext / 1000);
      response.set("Retry-After", String(seconds));
      const message = `an address may upload ${uploadsPerHour} files an hour; try again in ${seconds} seconds`;
      throw new Refusal("upload/too-often", message, 429);
    }
    next();
  };

  const reserveMemory: RequestHandler = (request, response, next) => {
    const bytes = Number(request.get("Content-Length") ?? bytesMax);
    if (bytes > bytesMax) throw tooLarge(bytesMax);
    if (reservedBytes + bytes > FULL_BODIES_AT_ONCE_MAX * bytesMax) {
      throw new Refusal("maps/busy", "too many uploads are under way; try again soon", 503);
    }
    reservedBytes += bytes;
    response.once("close", () => {
      reservedBytes -= bytes;
    });
    next();
  };

  const requireBody: RequestHandler = (request, _response, next) => {
    if (!request.body?.length) throw new Refusal("upload/malformed", "the body is empty; send the file as the body");
    next();
  };

  return [reserveMemory, limitRate, express.raw({ type: () => true, limit: bytesMax, inflate: false }), requireBody];
}
