import { useTools } from "../agents/tool-user.js";
import type { Source } from "../crew/crew.js";
import type { Ledger } from "../ledger/types.js";
import { retryUntilValid, type Session } from "./session.js";

/** Lets an agent use its tools, if it has any. `material` is what it reads first. */
export async function research(
  session: Session,
  ledger: Ledger,
  agent: string,
  material: () => string[],
): Promise<Source[]> {
  const toolbox = await session.toolbox(agent, ledger);
  if (toolbox.tools.length === 0) return [];
  const speaker = await session.speaker(agent, ledger);
  return retryUntilValid(session, agent, () => useTools(speaker, toolbox, material()));
}
