import type { VNode } from "preact";
import type { InboxRow, ShownStatus } from "../../views.js";
import { useData } from "../api.js";
import { Alert } from "../parts/alert.js";
import { Badge } from "../parts/run-title.js";
import { count, moment, plain, score, standingOf } from "../wording.js";

const GROUPS: Record<string, ShownStatus[]> = {
  "Waiting for you": ["waiting"],
  "Under way": ["running", "queued"],
  "Broken off": ["failed", "interrupted"],
  Finished: ["accepted", "stopped", "rejected"],
};

export function Inbox(): VNode {
  const { data: rows, problem } = useData<InboxRow[]>("/runs", { live: true });
  if (!rows) return <Alert problem={problem} />;
  if (rows.length === 0) return <Welcome />;
  const groups = Object.entries(GROUPS).map(([title, statuses]) => ({
    title,
    own: rows.filter(({ status }) => statuses.includes(status)),
  }));
  return (
    <div class="stack narrow">
      <div class="row apart">
        <h1>Inbox</h1>
        <a class="button primary" href="#/new">
          Start a run
        </a>
      </div>
      <Alert problem={problem} />
      {groups
        .filter(({ own }) => own.length > 0)
        .map(({ title, own }) => (
          <section key={title}>
            <h2>
              {title} <span class="quiet">{own.length}</span>
            </h2>
            <ul class="inbox">
              {own.map((row) => (
                <Row key={row.id} {...row} />
              ))}
            </ul>
          </section>
        ))}
    </div>
  );
}

function Row({
  id,
  title,
  crew,
  status,
  exitReason,
  message,
  iterations,
  overall,
  updatedAt,
  isFork,
}: InboxRow): VNode {
  return (
    <li>
      <a href={`#/runs/${id}${status === "waiting" ? "/review" : status === "accepted" ? "/document" : ""}`}>
        <div>
          <strong>{title || "Untitled"}</strong>
          {message && (
            <p class="message">{status === "waiting" && !exitReason ? "It waits for you." : plain(message)}</p>
          )}
          <p class="meta">
            <Badge status={standingOf({ status, exitReason })} />
            <span>
              {crew} crew{isFork && ", fork"}
            </span>
            <span>{count(iterations, "iteration")}</span>
            <span>{moment(updatedAt)}</span>
          </p>
        </div>
        {overall !== null && (
          <p class="overall">
            {score(overall)}
            <small>overall</small>
          </p>
        )}
      </a>
    </li>
  );
}

function Welcome(): VNode {
  return (
    <div class="welcome">
      <p class="eyebrow">No runs yet</p>
      <h1>Bring a draft. Keep the last word.</h1>
      <p class="lede">A crew of agents refines your document, and asks you for what it cannot know.</p>
      <a class="button primary" href="#/new">
        Start a run
      </a>
      <ol>
        <li>
          <strong>You give a document</strong>Paste it or upload it. Your original is never changed.
        </li>
        <li>
          <strong>The crew works</strong>A writer edits, gates measure, and reviewers vote.
        </li>
        <li>
          <strong>You decide</strong>See each change with its reason, and keep only those you want.
        </li>
      </ol>
    </div>
  );
}
