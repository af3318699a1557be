import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunView } from "../../views.js";
import { useAction } from "../api.js";
import { label } from "../wording.js";
import { Alert } from "./alert.js";

export function ForkForm({ run, checkpoint }: { run: RunView; checkpoint: string }): VNode {
  const { busy, problem, send } = useAction();
  const [name, setName] = useState(run.thresholds.find((each) => run.thresholdValues[each] !== null) ?? "overall");
  const [current, currentModel] = [String(run.thresholdValues[name] ?? ""), run.models.at(-1) ?? ""];
  const submit = (event: Event): void => {
    event.preventDefault();
    const { model, value } = Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement));
    const thresholds = value && value !== current ? { [name]: Number(value) } : undefined;
    send(`/runs/${run.runId}/fork`, { checkpoint, model: (model !== currentModel && model) || undefined, thresholds });
  };
  return (
    <form class="fork" onSubmit={submit}>
      <p class="quiet">
        A fork is a new run from this step. This one stays as it is, and earlier calls are not repeated.
      </p>
      <div class="row">
        <label>
          Model
          <input name="model" defaultValue={currentModel} placeholder="The same" />
        </label>
        {run.thresholds.length > 0 && (
          <>
            <label>
              Threshold
              <select value={name} onChange={(event) => setName(event.currentTarget.value)}>
                {run.thresholds.map((each) => (
                  <option key={each} value={each}>
                    {label(each)}
                  </option>
                ))}
              </select>
            </label>
            <label>
              Value
              <input key={name} name="value" type="number" step="any" defaultValue={current} placeholder="None" />
            </label>
          </>
        )}
        <button type="submit" class="primary" disabled={busy}>
          Fork from here
        </button>
      </div>
      <Alert problem={problem} />
    </form>
  );
}
