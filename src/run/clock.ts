import type { CrewDefinition } from "../crew/schema.js";
import { millisecondsOf } from "./duration.js";
import { Halt } from "./halt.js";

/** The built-in model is about this many times slower than a server. */
const LOCAL_FACTOR = 12;

/** A run's time limits. Only time spent running counts. */
export class Clock {
  private started = performance.now();
  private run?: NodeJS.Timeout;
  private iteration?: NodeJS.Timeout;
  private iterationMs = 0;

  constructor(
    private readonly spentMs: number,
    private readonly halt: (halt: Halt) => void,
  ) {}

  get elapsedMs(): number {
    return Math.round(this.spentMs + performance.now() - this.started);
  }

  /** The user's own `timeout` is taken as it is, and no iteration is cut shorter than it. */
  start(limits: CrewDefinition["limits"], timeout: string | undefined, local: boolean): void {
    const scaled = (limit: string): number => Math.min(millisecondsOf(limit) * (local ? LOCAL_FACTOR : 1), 2 ** 31 - 1);
    const total = timeout ? millisecondsOf(timeout) : scaled(limits.timeout);
    this.iterationMs = Math.max(scaled(limits.iterationTimeout), timeout ? total : 0);
    this.started = performance.now();
    this.run = this.timer(total - this.spentMs, `The run's time limit of ${Math.round(total / 1000)} s is reached.`);
    this.beginIteration();
  }

  beginIteration(): void {
    clearTimeout(this.iteration);
    this.iteration = this.timer(
      this.iterationMs,
      `An iteration took more than ${Math.round(this.iterationMs / 1000)} s.`,
    );
  }

  stop(): void {
    clearTimeout(this.run);
    clearTimeout(this.iteration);
  }

  private timer(delay: number, message: string): NodeJS.Timeout {
    return setTimeout(() => this.halt(new Halt("timeout", message)), Math.max(0, delay));
  }
}
