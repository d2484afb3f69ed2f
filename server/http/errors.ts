import type { ErrorRequestHandler, RequestHandler } from "express";
import type { Logger } from "pino";
import type { HttpRefusal } from "../../shared/protocol/http.js";
import { refusedMatchmaking } from "../colyseus/refusals.js";
import { Refusal } from "../refusal.js";

/** What express and its body parsers put on their errors. */
interface HttpError {
  readonly status?: number;
  readonly type?: string;
  readonly limit?: number;
}

export const unknownRoute: RequestHandler = (request) => {
  throw new Refusal("http/unknown-route", `there is no route ${request.method} ${request.baseUrl}${request.path}`);
};

/** Answers every error as an `HttpRefusal`. Only a `Refusal`'s own words reach the client. */
export function answerErrors(logger: Logger): ErrorRequestHandler {
  return (error, request, response, _next) => {
    const refusal = error instanceof Refusal ? error : clientFault(error);
    if (!refusal) logger.error({ err: error, method: request.method, path: request.path }, "a request failed");
    if (response.headersSent) {
      response.destroy();
      return;
    }
    const answer = refusal ?? new Refusal("http/failed", "the server failed; its log says why");
    const method = /^\/matchmake\/(\w*)/.exec(request.path)?.[1];
    const { status, body } = method === undefined ? plainAnswer(answer) : refusedMatchmaking(answer, method);
    response.status(status).set("Cache-Control", "no-store").json(body);
  };
}

function plainAnswer({ status, code, message, problems }: Refusal): { status: number; body: HttpRefusal } {
  return { status, body: { code, message, problems } };
}

export function tooLarge(bytesMax: number | undefined): Refusal {
  return new Refusal("http/too-large", `the body is over the limit of ${bytesMax} bytes`);
}

function clientFault(error: HttpError | undefined): Refusal | undefined {
  if (error instanceof URIError) return new Refusal("http/bad-path", "the path has a broken % escape");
  switch (error?.type) {
    case "entity.too.large":
      return tooLarge(error.limit);
    case "entity.parse.failed":
      return new Refusal("http/bad-json", "the body is not valid JSON");
    case "encoding.unsupported":
    case "charset.unsupported":
      return new Refusal("http/bad-encoding", "the body's Content-Encoding or charset is not supported");
  }
  const status = error?.status ?? 500;
  return status >= 400 && status < 500
    ? new Refusal("http/bad-request", "the request cannot be answered", { status })
    : undefined;
}
