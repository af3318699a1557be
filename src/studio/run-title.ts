import { mainText } from "../document/artifact.js";
import { documentTitle, shortTitle } from "../document/title.js";
import { deliverable } from "../evaluation/best-version.js";
import type { StoredRun } from "../report/stored-run.js";

/** The document's own title, once it has one. */
export async function runTitle({ run, ledger, artifact }: StoredRun): Promise<string> {
  const version = deliverable(ledger);
  const shown = version && (await artifact(version));
  const own = shown && shown.data === undefined ? documentTitle(mainText(shown)) : undefined;
  const isBrief = ledger.brief.replace(/\s+/g, " ").startsWith(run.title);
  return own || (isBrief && shortTitle(ledger.brief)) || run.title;
}
