// node examples/doc/review.js
// Drafts a spec, sends it back once from a callback, leaves it waiting, and approves it with a later call.
import { reportRun, resumeRun, runCrew } from "quorate";

const feedback = "must: say what happens when there are no rows\nneeds sorting, filtering and column resize";

const paused = await runCrew({
  crew: "doc",
  brief: "A spec for a data table component.",
  out: "table-spec.refined.md",
  onPause: ({ iterations }) => (iterations === 1 ? { type: "revise", feedback } : undefined),
});
console.log(`${paused.status} after ${paused.iterations}: ${paused.pending?.recommendation ?? paused.message}`);

if (paused.status === "waiting") {
  await resumeRun(paused.runId, { decision: { type: "approve", at: paused.pending.id } });
  const report = await reportRun(paused.runId);
  for (const { id, priority, status, text } of report.feedback) console.log(`${id} ${priority} ${status}: ${text}`);
}
