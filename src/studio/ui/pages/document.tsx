import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { DraftView, RunView } from "../../views.js";
import { apiUrl, ask, useAction, useData } from "../api.js";
import { Alert } from "../parts/alert.js";
import { Claims } from "../parts/claims.js";
import { FileField } from "../parts/file-field.js";
import { Files } from "../parts/files.js";
import { CleanText } from "../parts/prose.js";
import { plain } from "../wording.js";

/** The best version, to read, copy and download. */
export function DocumentPage({ run }: { run: RunView }): VNode {
  const { runId, isWord } = run;
  const { data: draft, problem } = useData<DraftView>(`/runs/${runId}/draft`, { stamp: run.stamp + run.status });
  const { data: lost = [] } = useData<string[]>(`/runs/${runId}/export-warnings`, { stamp: run.version ?? "" });
  const [copied, setCopied] = useState("");
  if (!draft) return <Alert problem={problem} />;
  if (!run.version) return <p class="quiet">There is no draft yet.</p>;
  const exported = (format: string): string => apiUrl(`/runs/${runId}/export/${format}`);
  const copy = (): Promise<void> => {
    const blob = async (format: string, type: string): Promise<Blob> => {
      const reply = await ask(`/runs/${runId}/export/${format}`);
      if (typeof reply !== "string") throw new Error(reply.message);
      return new Blob([reply], { type });
    };
    const item = new ClipboardItem({ "text/plain": blob("md", "text/plain"), "text/html": blob("html", "text/html") });
    return navigator.clipboard.write([item]).then(
      () => setCopied("Copied."),
      () => setCopied("It could not be copied. Download it instead."),
    );
  };
  return (
    <div class="stack narrow">
      <div class="row">
        <a class="button primary" href={exported("docx")} download>
          {isWord ? "Word, with tracked changes" : "Download for Word"}
        </a>
        {isWord && (
          <a class="button" href={`${exported("docx")}&clean`} download>
            Word, clean
          </a>
        )}
        <a class="button" href={exported("md")} download>
          Markdown
        </a>
        <a class="button" href={exported("html")} download>
          HTML
        </a>
        <button type="button" onClick={copy}>
          Copy
        </button>
        <span class="quiet" aria-live="polite">
          {copied || (run.status !== "accepted" && "This draft is not approved.")}
        </span>
      </div>
      {[...run.warnings, ...lost].map((warning) => (
        <p key={warning} class="warn">
          {plain(warning)}
        </p>
      ))}
      <CleanText draft={draft} />
      <Claims run={run} />
      <Files run={run} />
      {(run.status === "accepted" || (run.pending && run.status !== "rejected")) && <EditedFile run={run} />}
    </div>
  );
}

function EditedFile({ run }: { run: RunView }): VNode {
  const [files, setFiles] = useState<File[]>([]);
  const { busy, problem, send } = useAction();
  const handIn = (): void => {
    const form = new FormData();
    for (const file of files) form.set("document", file);
    form.set("at", run.pending?.id ?? "");
    send(`/runs/${run.runId}/edit`, form);
  };
  return (
    <section>
      <FileField
        title="Go on from a file that you edited"
        hint="Your answers and dropped proposals still hold"
        files={files}
        setFiles={setFiles}
      />
      {files.length > 0 && (
        <button type="button" disabled={busy} onClick={handIn}>
          Go on from this file
        </button>
      )}
      <Alert problem={problem} />
    </section>
  );
}
