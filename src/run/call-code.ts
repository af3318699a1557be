import type { Crew, Subject } from "../crew/crew.js";
import type { CallMeasure } from "../evaluation/assess.js";
import { type CodeCall, withDeadline } from "../evaluation/deadline.js";
import type { Ledger } from "../ledger/types.js";
import { hash } from "../store/hash.js";
import { millisecondsOf } from "./duration.js";
import type { Session } from "./session.js";

/** Whether a function has ever returned a promise. One that never has is not looked for in the journal. */
const isAsync = new WeakMap<object, boolean>();

function deadlineOf({ definition: { limits } }: Crew): () => number {
  return () => millisecondsOf(limits.measureTimeout ?? limits.callTimeout);
}

/** For measures outside a run, where there is no journal. */
export function callUnstored(crew: Crew, signal?: AbortSignal): CallMeasure {
  return (_name, call) => withDeadline(call, deadlineOf(crew), signal);
}

/**
 * Calls a measure or a fix in a run. What a promise gives is journaled by the artifact and the sources, and not by the
 * step: the gate, the panel and the vote all look at one version, perhaps from different processes.
 */
export function callJournaled<T>(
  session: Session,
  ledger: Ledger,
  { kind, name, subject }: { kind: "measures" | "fixes"; name: string; subject: Subject },
  call: CodeCall<T>,
  /** Throws on a result that must not be journaled. */
  check: (result: T) => T,
): T | PromiseLike<T> {
  const { crew, signal } = session;
  const code = crew.code[kind][name];
  // What is built in is synchronous.
  if (!code || !Object.hasOwn(crew.definition[kind], name)) return call({ signal });
  const start = (): T | Promise<T> => {
    const result = withDeadline(call, deadlineOf(crew), signal);
    if (!isAsync.get(code)) isAsync.set(code, result instanceof Promise);
    return result instanceof Promise ? result.then(check) : result;
  };
  const journaled = (work: () => T | Promise<T>): Promise<T> => {
    // A search or a tool adds sources all through a run, and that is no reason to run a test suite again.
    const sources = ledger.sources.filter((each) => each.kind !== "search" && each.kind !== "tool");
    const threshold = crew.definition.stages[ledger.stage]?.gate.thresholds[name];
    const seen = hash(JSON.stringify([ledger.stage, subject.artifact, subject.required, sources, threshold]));
    return session.once({ step: 0 }, `${kind}.${name} ${seen}`, work);
  };
  if (isAsync.get(code) !== false) return journaled(start);
  const result = start();
  if (!(result instanceof Promise)) return result;
  // The journal may answer instead, and a rejection that nobody awaits would end the process.
  result.catch(() => {});
  return journaled(() => result);
}
