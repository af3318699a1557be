import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CrewChoice } from "../../views.js";
import { useAction, useData } from "../api.js";
import { Alert } from "../parts/alert.js";
import { label } from "../wording.js";

const DOCUMENTS = ".md,.markdown,.mdx,.txt,.docx,.html,.htm,.pdf";
const FIRST_CHOICE = "pid";

export function NewRun(): VNode {
  const { data: crews, problem: unloaded } = useData<CrewChoice[]>("/crews");
  const [chosen, setChosen] = useState(FIRST_CHOICE);
  const { busy, problem, send } = useAction();
  const crew = crews?.find(({ name }) => name === chosen);
  if (!crews || !crew) return <Alert problem={unloaded} />;
  const submit = (event: Event): void => {
    event.preventDefault();
    send("/runs", new FormData(event.currentTarget as HTMLFormElement));
  };
  return (
    <form class="stack narrow new-run" onSubmit={submit}>
      <h1>Start a run</h1>
      <fieldset class="crews">
        <legend>Crew</legend>
        {crews.map(({ name, description }) => (
          <label key={name}>
            <input type="radio" name="crew" value={name} checked={name === chosen} onChange={() => setChosen(name)} />
            <span>
              <strong>{name}</strong> <span class="quiet">{description}</span>
            </span>
          </label>
        ))}
      </fieldset>
      <div class="fields">
        {crew.takesDocument && (
          <>
            <label>
              Paste a document
              <textarea name="text" rows={8} placeholder="Markdown or plain text" />
            </label>
            <label>
              Or upload one <span class="quiet">Markdown, Word or HTML</span>
              <input type="file" name="document" accept={DOCUMENTS} />
            </label>
          </>
        )}
        {Object.entries(crew.inputs).map(([name, { type, required, description, default: preset }]) => (
          <label key={name}>
            {label(name)} <span class="quiet">{description}</span>
            <input
              name={`set.${name}`}
              required={required === true && preset === undefined}
              placeholder={String(preset ?? "")}
              {...(type === "file" ? { type } : { type: "text" })}
            />
          </label>
        ))}
        <label>
          Brief <span class="quiet">What it is for. With no document, the crew drafts from this</span>
          <textarea name="brief" rows={2} />
        </label>
        <label>
          Sources <span class="quiet">Notes or research that the crew may cite as fact</span>
          <input type="file" name="context" multiple />
        </label>
        <label class="check">
          <input type="checkbox" name="pause" /> Also ask me after every iteration
        </label>
      </div>
      <Alert problem={problem} />
      <div class="row">
        <button type="submit" class="primary" disabled={busy}>
          {busy ? "Starting…" : "Start"}
        </button>
        <span class="quiet">The result is a new file in the folder where the studio was started.</span>
      </div>
    </form>
  );
}
