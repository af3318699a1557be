import type { VNode } from "preact";
import type { RunView } from "../../views.js";
import { useAction } from "../api.js";
import { label } from "../wording.js";
import { Alert } from "./alert.js";

export function ForkForm({ run, checkpoint }: { run: RunView; checkpoint: string }): VNode {
  const { busy, problem, send } = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    const { model, name, value } = Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement));
    const thresholds = value ? { [String(name)]: Number(value) } : undefined;
    send(`/runs/${run.runId}/fork`, { checkpoint, model: model || undefined, thresholds });
  };
  return (
    <form class="fork" onSubmit={submit}>
      <p class="quiet">
        A fork is a new run from this step. This one stays as it is, and earlier calls are not repeated.
      </p>
      <div class="row">
        <label>
          Model
          <input name="model" placeholder="The same" />
        </label>
        {run.thresholds.length > 0 && (
          <>
            <label>
              Threshold
              <select name="name">
                {run.thresholds.map((name) => (
                  <option key={name} value={name}>
                    {label(name)}
                  </option>
                ))}
              </select>
            </label>
            <label>
              New value
              <input name="value" type="number" step="any" placeholder="The same" />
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
