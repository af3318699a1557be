import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { QuorateError } from "../errors.js";

/** The process behind a lease. */
export interface Holder {
  host: string;
  pid: number;
  /** On Linux: containers can share a host name without seeing each other's processes. */
  namespace?: string;
  /** On Linux: tells the holder from a later process with its id. */
  started?: string;
}

let self: Holder | undefined;

export function thisProcess(): Holder {
  self ??= { host: hostname(), pid: process.pid, namespace: namespace(), started: inspect(process.pid)?.started };
  return self;
}

/** True only when it is certain, which it can be only on this machine. */
export function isDead(holder: Holder): boolean {
  if (holder.host !== thisProcess().host || holder.namespace !== thisProcess().namespace) return false;
  try {
    process.kill(holder.pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ESRCH") return true;
  }
  const found = inspect(holder.pid);
  return found !== undefined && (found.zombie || found.started !== holder.started);
}

/** How long a lease outlives its last heartbeat, in milliseconds. */
export function leaseLength(): number {
  const setting = process.env.QUORATE_LEASE_MS;
  const length = Number(setting || 30_000);
  if (Number.isInteger(length) && length > 0 && length <= 86_400_000) return length;
  throw new QuorateError("invalid_option", `QUORATE_LEASE_MS must be from 1 to 86400000, not "${setting}".`);
}

function inspect(pid: number): { zombie: boolean; started?: string } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { zombie: fields[0] === "Z", started: fields[19] };
  } catch {
    return undefined;
  }
}

function namespace(): string | undefined {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    return undefined;
  }
}
