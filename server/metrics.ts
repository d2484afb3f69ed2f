import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { PHASES, type Phase } from "../shared/protocol/messages.js";

const SECONDS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.033, 0.05, 0.067, 0.1, 0.2, 0.5, 1, 5];

let processFigures: Registry | undefined;

/** The figures of `/metrics`. */
export class Metrics {
  private readonly registry = new Registry();
  readonly tickWork = this.histogram("lixrace_tick_seconds", "Time that one tick of all rooms took");
  readonly tickLateness = this.histogram("lixrace_tick_lateness_seconds", "How long after its time a tick was done");
  readonly journalDelay = this.histogram("lixrace_journal_delay_seconds", "How long inputs waited to be durable");
  readonly inputs = this.counter("lixrace_inputs_total", "Inputs accepted");
  readonly lateInputs = this.counter("lixrace_late_inputs_total", "Inputs that landed after their stamp");
  readonly rejected = this.counter("lixrace_rejected_total", "Inputs and requests refused", ["code"]);
  readonly desyncs = this.counter("lixrace_desyncs_total", "Wrong checksums that replicas reported");
  readonly matches = this.counter("lixrace_matches_finished_total", "Matches finished and stored");
  private readonly rooms = new Gauge({ ...this.named("lixrace_rooms", "Match rooms"), labelNames: ["phase"] });
  private readonly clients = new Gauge(this.named("lixrace_clients", "Clients connected to match rooms"));

  get contentType(): string {
    return this.registry.contentType;
  }

  async report(rooms: Readonly<Record<Phase, number>>, clients: number): Promise<string> {
    for (const phase of PHASES) this.rooms.set({ phase }, rooms[phase]);
    this.clients.set(clients);
    // These can be started only once in a process, and never stopped.
    if (!processFigures) {
      processFigures = new Registry();
      collectDefaultMetrics({ register: processFigures });
    }
    return Registry.merge([this.registry, processFigures]).metrics();
  }

  private named(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name, help, registers: [this.registry] };
  }

  private histogram(name: string, help: string): Histogram {
    return new Histogram({ ...this.named(name, help), buckets: SECONDS });
  }

  private counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ ...this.named(name, help), labelNames });
  }
}
