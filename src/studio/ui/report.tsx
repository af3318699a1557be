import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import type { DraftView, RunView } from "../views.js";
import { Brand } from "./parts/brand.js";
import { ChangeCard } from "./parts/change-card.js";
import { Charts } from "./parts/charts.js";
import { Claims, Conflicts } from "./parts/claims.js";
import { GateAttempts } from "./parts/gate-attempts.js";
import { Notes } from "./parts/notes.js";
import { CleanText } from "./parts/prose.js";
import { RunTitle } from "./parts/run-title.js";
import { Spend } from "./parts/spend.js";
import { Requests, Verdict } from "./parts/verdict.js";
import { Votes } from "./parts/votes.js";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

export function renderReport(run: RunView, draft: DraftView, css: string): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${run.title}: Quorate report`}</title>
        <style dangerouslySetInnerHTML={{ __html: css }} />
      </head>
      <body>
        <header class="masthead">
          <span class="home">
            <Brand />
          </span>
        </header>
        <Report run={run} draft={draft} />
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}

function Report({ run, draft }: { run: RunView; draft: DraftView }): VNode {
  const changes = draft.sections.flatMap(({ changed }) => changed ?? []);
  return (
    <main class="stack report">
      <RunTitle run={run} />
      <Verdict run={run} />
      <CleanText draft={draft} />
      <Conflicts run={run} open />
      <Requests run={run} />
      <Notes run={{ ...run, warnings: [], objections: run.pending ? run.objections : [] }} />
      <Claims run={run} open />
      <Spend run={run} />
      <Charts run={run} />
      <Votes run={run} />
      {run.attempts.some(({ passed }) => !passed) && <GateAttempts run={run} />}
      <section>
        <h2>Changes</h2>
        {changes.length === 0 && <p class="quiet">The document was not changed.</p>}
        {changes.map((change) => (
          <ChangeCard key={change.section + change.kind} change={change} definitions={draft.definitions} />
        ))}
      </section>
    </main>
  );
}
