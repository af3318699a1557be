import { sourceMaterial } from "../agents/material.js";
import { QuorateError } from "../errors.js";
import type { Ledger } from "../ledger/types.js";
import { currentVersion } from "../ledger/versions.js";
import { estimateTokens } from "../models/budget.js";
import { editsWhole } from "./editing-mode.js";
import { agentsOf } from "./models.js";
import type { Session } from "./session.js";
import { artifactOf, sourcesOf, stageOf } from "./subject.js";

/** For the prompts, the feedback and a reply. */
const OVERHEAD_TOKENS = 6000;
/** No model that can fill a ballot has less, so the server need not be asked. */
const SMALLEST_WINDOW = 8192;

/** Refuses a document that a model is known to have no room for, before any call. A small model reads it in parts. */
export async function checkFit(session: Session, ledger: Ledger): Promise<void> {
  const stage = stageOf(session, ledger);
  const version = currentVersion(ledger);
  if (stage.artifact === "record") return;
  const tokensIn = (texts: string[]): number => texts.reduce((sum, text) => sum + estimateTokens(text), 0);
  const document = tokensIn(version ? Object.values((await artifactOf(session, version)).files) : []);
  const sources = tokensIn(sourceMaterial(await sourcesOf(session, ledger)));
  // The writer reads the document and writes much of it again; the fact check reads it before and after.
  const copies = (await editsWhole(session, ledger)) ? 2 : 1;
  const needed = copies * document + sources + OVERHEAD_TOKENS;
  for (const name of new Set(agentsOf(stage))) {
    const speaker = await session.speaker(name, ledger);
    const given = session.settings.contextWindow ?? session.crew.definition.agents[name]?.contextWindow;
    const window = speaker.small || (!given && needed <= SMALLEST_WINDOW) ? undefined : await speaker.contextWindow?.();
    if (window === undefined || needed <= window) continue;
    throw new QuorateError(
      "limit_exceeded",
      `The document and its sources need about ${needed} tokens of context, and the ${name}'s model has ${window}. ` +
        "Use a model with a larger context, give fewer sources, or split the document.",
    );
  }
}
