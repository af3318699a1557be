import type { VNode } from "preact";
import type { RunView } from "../../views.js";
import { apiUrl } from "../api.js";

export function Files({ run: { runId, files } }: { run: RunView }): VNode | null {
  if (files.length === 0) return null;
  return (
    <section>
      <h2>Files</h2>
      <ul class="notes">
        {files.map((path, index) => (
          <li key={path}>
            <a href={apiUrl(`/runs/${runId}/files/${index}`)} download>
              {path}
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}
