import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CrewChoice } from "../../views.js";
import { useAction, useData } from "../api.js";
import { Alert } from "../parts/alert.js";
import { FileField, pathOf } from "../parts/file-field.js";
import { allSaved, useUnsent } from "../unsent.js";
import { label, plain } from "../wording.js";

const DOCUMENTS = ".md,.markdown,.mdx,.txt,.docx,.html,.htm,.pdf";

export function NewRun(): VNode {
  const { data: crews, problem: unloaded } = useData<CrewChoice[]>("/crews");
  const [typed, update] = useUnsent<Record<string, string>>("new", { crew: "pid" });
  const [files, setFiles] = useState<Record<string, File[]>>({});
  const { busy, problem, send } = useAction();
  const crew = crews?.find(({ name }) => name === typed?.crew) ?? crews?.[0];
  if (!crews || !crew || !typed) return <Alert problem={unloaded} />;
  const set = (name: string, value: string): void => update((old) => ({ ...old, [name]: value }));
  const text = (name: string) => ({
    name,
    value: typed[name] ?? "",
    onInput: (event: { currentTarget: { value: string } }) => set(name, event.currentTarget.value),
  });
  const upload = (name: string) => ({
    files: files[name] ?? [],
    setFiles: (chosen: File[]) => setFiles((old) => ({ ...old, [name]: chosen })),
  });
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const hidden = [!crew.takesDocument && "document", !crew.takesFolder && "folder"];
    for (const [name, chosen] of Object.entries(files))
      if (!hidden.includes(name)) for (const file of chosen) form.append(name, file, pathOf(file));
    await allSaved();
    send("/runs", form);
  };
  return (
    <form class="stack narrow new-run" onSubmit={submit}>
      <h1>Start a run</h1>
      <fieldset class="crews">
        <legend>Crew</legend>
        {crews.map(({ name, description }) => (
          <label key={name}>
            <input
              type="radio"
              name="crew"
              value={name}
              checked={name === crew.name}
              onChange={() => set("crew", name)}
            />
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
              <textarea {...text("text")} rows={8} placeholder="Markdown or plain text" />
            </label>
            <FileField
              title="Or upload one"
              hint="Word, PDF, Markdown or HTML"
              accept={DOCUMENTS}
              {...upload("document")}
            />
          </>
        )}
        {crew.takesFolder && (
          <FileField title="Or upload a folder" hint="With all its files" takes="folder" {...upload("folder")} />
        )}
        {Object.entries(crew.inputs).map(([name, { type, required, description, default: preset }]) =>
          type === "folder" ? null : type === "file" ? (
            <FileField key={name} title={label(name)} hint={plain(description ?? "")} {...upload(`set.${name}`)} />
          ) : (
            <label key={name}>
              {label(name)} <span class="quiet">{plain(description ?? "")}</span>
              <input
                {...text(`set.${name}`)}
                required={required === true && preset === undefined}
                placeholder={String(preset ?? "")}
              />
            </label>
          ),
        )}
        <label>
          Brief <span class="quiet">What it is for. With no document, the crew drafts from this</span>
          <textarea {...text("brief")} rows={2} />
        </label>
        <FileField
          title="Sources"
          hint="Notes or research that the crew may cite as fact"
          takes="files"
          {...upload("context")}
        />
        <label class="check">
          <input
            type="checkbox"
            name="pause"
            checked={Boolean(typed.pause)}
            onChange={() => set("pause", typed.pause ? "" : "on")}
          />
          Also ask me before the writing, and after every iteration
        </label>
      </div>
      <Alert problem={problem} />
      <div class="row">
        <button type="submit" class="primary" disabled={busy}>
          {busy ? "Starting…" : "Start"}
        </button>
        <span class="quiet">Nothing is final until you have reviewed it.</span>
      </div>
    </form>
  );
}
