import { execFile } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { SETTINGS, variableOf } from "../../server/settings.js";
import { PROJECT_ROOT } from "../support/cli.js";
import { isInstalled, startProxy } from "../support/cluster.js";
import { describeNeeding } from "../support/reference.js";
import { serveInProcess } from "../support/served.js";
import { until } from "../support/server.js";

const scratch = mkdtempSync(join(tmpdir(), "lixrace-deployment-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe("a server as an orchestrator starts it", () => {
  const urlFile = join(scratch, "url");
  let server: Awaited<ReturnType<typeof serveInProcess>>;
  beforeAll(async () => {
    // What Kubernetes sets for services named lixrace and lixrace-lix.
    const links = { LIXRACE_PORT: "tcp://127.0.0.1:2567", LIXRACE_LIX_PORT: "udp://127.0.0.1:22934" };
    server = await serveInProcess(["--port", "0", "--data", join(scratch, "data")], {
      ...links,
      LIXRACE_URL_FILE: urlFile,
    });
  });
  afterAll(() => server.kill());

  test("notes where it listens, for the health check", () => {
    expect(readFileSync(urlFile, "utf8").trim()).toBe(server.url);
  });

  test("shows next to no lag of the event loop when it is idle", async () => {
    const leastLag = async () => {
      const metrics = await (await fetch(`${server.url}/metrics`)).text();
      const figure = (part: string) =>
        Number(new RegExp(`^nodejs_eventloop_lag_${part}_seconds (.*)`, "m").exec(metrics)![1]);
      return figure("max") > 0 && figure("p50") < 0.02;
    };
    await until(leastLag, 600);
  });

  describeNeeding(["nginx", "openssl"].every(isInstalled), "nginx and openssl", "behind the proxy with TLS", () => {
    test("is reached by plain HTTP only from the compose file's own clients", async () => {
      const folder = mkdtempSync(join(tmpdir(), "lixrace-proxy-"));
      chmodSync(folder, 0o755);
      const port = Number(new URL(server.url).port);
      const variables = { PROXY_PUBLIC_URL: "https://race.example", PROXY_PLAIN_CLIENTS: "127.0.0.2/31" };
      const proxy = await startProxy(folder, [port, port], ["servers", "redirect", "tls"], variables);
      onTestFinished(async () => {
        proxy.child.kill();
        await once(proxy.child, "exit");
        rmSync(folder, { recursive: true });
      });
      const askFrom = async (localAddress: string) => {
        const [answer] = await once(get(`${proxy.url}/api/info?a=b`, { localAddress, agent: false }), "response");
        return [answer.resume().statusCode, answer.headers.location];
      };
      expect(await askFrom("127.0.0.1")).toEqual([308, "https://race.example/api/info?a=b"]);
      expect(await askFrom("127.0.0.3")).toEqual([200, undefined]);
    });
  });
});

describeNeeding(isInstalled("docker-compose"), "docker-compose", "the compose files", () => {
  async function configured(flags: string, variables: Record<string, string>) {
    const envFile = join(scratch, "variables");
    writeFileSync(
      envFile,
      Object.entries(variables)
        .map(([name, value]) => `${name}=${value}\n`)
        .join(""),
    );
    const args = ["--env-file", envFile, "-f", "docker-compose.yml", ...flags.split(" "), "config"];
    const env = { PATH: process.env.PATH };
    return parse((await promisify(execFile)("docker-compose", args, { cwd: PROJECT_ROOT, env })).stdout).services;
  }

  test("publish only the proxy and the gateway, bound every service, and pass on every setting", async () => {
    const fixed = [
      "host",
      "port",
      "data",
      "lix",
      "maps",
      "databaseUrl",
      "redisUrl",
      "nodeName",
      "gatewayPort",
      "trustProxy",
    ];
    const free = Object.keys(SETTINGS.shape).filter((name) => !fixed.includes(name));
    const settings = Object.fromEntries(free.map((name) => [variableOf(name), `the-${name}`]));
    const services = await configured("--profile bots --profile gateway", settings);
    const those = (holds) =>
      Object.keys(services)
        .filter((name) => holds(services[name]))
        .sort();
    expect(those(({ ports }) => ports)).toEqual(["gateway", "proxy"]);
    expect(those(({ build }) => build)).toEqual(["bots", "gateway", "server1", "server2"]);
    // Compose refuses to build one tag for several services.
    expect(those(({ build, image }) => build && image)).toEqual([]);
    expect(those(({ mem_limit, logging }) => !mem_limit || !logging?.options["max-size"])).toEqual([]);
    expect(services.gateway.environment.LIXRACE_GATEWAY_TOKEN).toBe("the-gatewayToken");
    for (const number of [1, 2]) {
      const { environment, networks } = services[`server${number}`];
      const proxy = services.proxy.networks.front.ipv4_address;
      expect(environment).toMatchObject({ ...settings, LIXRACE_NODE_NAME: `p${number}`, LIXRACE_TRUST_PROXY: proxy });
      expect(services.proxy.environment[`PROXY_SERVER_${number}`]).toBe(`${networks.front.ipv4_address}:2567`);
    }
  });

  test("add TLS in place of plain HTTP, and a Lix folder", async () => {
    const { proxy, server2 } = await configured("-f deploy/docker-compose.tls.yml -f deploy/docker-compose.lix.yml", {
      LIXRACE_PUBLIC_URL: "https://race.example",
      TLS_FOLDER: "/etc/letsencrypt",
      TLS_SUBFOLDER: "live/race.example",
      LIX_FOLDER: "/srv/lix",
    });
    const mounts = JSON.stringify(proxy.volumes);
    for (const source of ["routes.conf", "redirect.conf.template", "/etc/letsencrypt"])
      expect(mounts).toContain(source);
    expect(mounts).not.toContain("http.conf.template");
    expect(proxy.environment.PROXY_TLS_SUBFOLDER).toBe("live/race.example");
    expect([server2.environment.LIXRACE_LIX, JSON.stringify(server2.volumes)]).toEqual([
      "/lix",
      expect.stringContaining("/srv/lix"),
    ]);
  });
});
