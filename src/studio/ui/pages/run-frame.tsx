import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { RunView } from "../../views.js";
import { apiUrl, useActionStamp, useData } from "../api.js";
import { Alert } from "../parts/alert.js";
import { RunTitle } from "../parts/run-title.js";
import { STATUS, standingOf } from "../wording.js";
import { DocumentPage } from "./document.js";
import { Overview } from "./overview.js";
import { Review } from "./review.js";
import { Timeline } from "./timeline.js";

/** Keeps one run up to date for its pages. */
export function RunFrame({ id, tab, step }: { id: string; tab: string; step?: string }): VNode {
  const { data: run, problem } = useData<RunView>(`/runs/${id}`, { live: true, stamp: useActionStamp() });
  useEffect(() => {
    if (run) document.title = `${STATUS[standingOf(run)]}: ${run.title}`;
  }, [run]);
  if (!run)
    return (
      <Alert problem={problem}>
        <a href="#/">Back to the inbox</a>
      </Alert>
    );
  const tabs = {
    "": "Overview",
    review: run.pending ? "Review" : "Changes",
    document: "Document",
    timeline: "Timeline",
  };
  return (
    <>
      <RunTitle run={run} />
      <nav class="tabs" aria-label="Run">
        {Object.entries(tabs).map(([path, name]) => (
          <a key={path} href={`#/runs/${id}/${path}`} aria-current={path === tab ? "page" : undefined}>
            {name}
          </a>
        ))}
        <a class="export" href={apiUrl(`/runs/${id}/report`)} download={`quorate-${run.runId}.html`}>
          Save report
        </a>
      </nav>
      <Alert problem={problem} />
      {tab === "review" ? (
        <Review key={run.pending?.id} run={run} />
      ) : tab === "document" ? (
        <DocumentPage run={run} />
      ) : tab === "timeline" ? (
        <Timeline run={run} step={step} />
      ) : (
        <Overview run={run} />
      )}
    </>
  );
}
