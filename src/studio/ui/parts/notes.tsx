import type { VNode } from "preact";
import type { RunView } from "../../views.js";
import { plain } from "../wording.js";

/** What a reader should know before trusting the result. */
export function Notes({ run }: { run: RunView }): VNode {
  const lists = {
    Warnings: run.warnings,
    Reservations: run.reservations,
    "Likely objections": run.objections,
    "Open questions": run.questions.map(({ kind, text }) => (kind === "proposal" ? `Proposed: ${text}` : text)),
    "Waived sections": run.waived,
  };
  const shown = Object.entries(lists).filter(([, items]) => items.length > 0);
  return (
    <>
      {shown.map(([title, items]) => (
        <section key={title}>
          <h2>{title}</h2>
          <ul class="notes">
            {items.map((item) => (
              <li key={item}>{plain(item)}</li>
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}
