import type { Speaker } from "../agents/speaker.js";
import type { Ledger } from "../ledger/types.js";
import type { Session } from "./session.js";
import { stageOf } from "./subject.js";

/** Whether the stage's writer revises the whole document in one call, and not section by section. */
export async function editsWhole(session: Session, ledger: Ledger): Promise<boolean> {
  const stage = stageOf(session, ledger);
  if (stage.artifact === "record" || (session.settings.editing ?? stage.editing) === "sections") return false;
  if (ledger.bySection) return false;
  const writer = await session.speaker(stage.agent, ledger);
  if (writer.small) return false;
  return writer.scripted?.("revise") ?? (await factChecker(session, ledger)).scripted?.("verify") ?? true;
}

/** A small model cannot check a revision, so the writer's does it then, in a fresh context. */
export async function factChecker(session: Session, ledger: Ledger): Promise<Speaker> {
  const { factCheck, panel, agent } = stageOf(session, ledger);
  const checker = await session.speaker(factCheck ?? Object.keys(panel.reviewers)[0] ?? agent, ledger);
  return checker.small ? session.speaker(agent, ledger) : checker;
}
