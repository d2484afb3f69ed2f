import { relative, sep } from "node:path";
import compression from "compression";
import express, { Router } from "express";
import helmet from "helmet";
import { packagePath } from "../paths.js";

const NOT_BUILT = "The browser client has not been built. Run `npm run build`, then load this page again.\n";

const securityHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      "default-src": ["'self'"],
      "base-uri": ["'none'"],
      "form-action": ["'none'"],
      "frame-ancestors": ["'none'"],
      "object-src": ["'none'"],
    },
  },
  // Friends on a LAN come over plain HTTP, where browsers ignore these three and complain of two.
  strictTransportSecurity: false,
  crossOriginOpenerPolicy: false,
  originAgentCluster: false,
});

/** Serves the built browser client. */
export function webRoutes(folder: string = packagePath("dist/web")): Router {
  const router = Router();
  router.use(securityHeaders, compression());
  router.use(
    express.static(folder, {
      redirect: false,
      setHeaders(response, path): void {
        // Each file under assets has its content's hash in its name.
        const hashed = relative(folder, path).startsWith(`assets${sep}`);
        response.setHeader("Cache-Control", hashed ? "public, max-age=31536000, immutable" : "no-cache");
      },
    }),
  );
  router.get("/", (_request, response) => void response.status(503).type("text").send(NOT_BUILT));
  return router;
}
