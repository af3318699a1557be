import type { VNode } from "preact";

interface Props {
  title: string;
  hint?: string;
  accept?: string;
  /** One file, several, or a whole folder. */
  takes?: "file" | "files" | "folder";
  files: File[];
  setFiles(files: File[]): void;
}

export function pathOf(file: File): string {
  return file.webkitRelativePath || file.name;
}

/** A file input whose choices are listed, and can be removed one by one. */
export function FileField({ title, hint, accept, takes = "file", files, setFiles }: Props): VNode {
  const add = (input: HTMLInputElement): void => {
    const chosen = [...(input.files ?? [])];
    const kept = takes === "files" ? files.filter(({ name }) => !chosen.some((each) => each.name === name)) : [];
    if (chosen.length > 0) setFiles([...kept, ...chosen]);
    input.value = "";
  };
  return (
    <div class="file-field">
      <label>
        {title} <span class="quiet">{hint}</span>
        <input
          type="file"
          accept={accept}
          multiple={takes !== "file"}
          {...(takes === "folder" && { webkitdirectory: true })}
          onChange={(event) => add(event.currentTarget)}
        />
      </label>
      <ul>
        {files.map((file) => (
          <li key={pathOf(file)}>
            <span>{pathOf(file)}</span>
            <button
              type="button"
              class="comment"
              aria-label={`Remove ${pathOf(file)}`}
              onClick={() => setFiles(files.filter((each) => each !== file))}
            >
              Remove
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
