import type { Strategy } from "../crew/schema.js";
import { draftsOf } from "../crew/stage-names.js";
import { documentOf, mainText } from "../document/artifact.js";
import { QuorateError } from "../errors.js";
import type { Ledger, Version } from "../ledger/types.js";
import { addVersion } from "../ledger/versions.js";
import { recordMeasures } from "../run/examine.js";
import type { Session } from "../run/session.js";
import { artifactOf, sourcesOf, stageOf } from "../run/subject.js";

// A stage's first try can be several candidates. Each goes through the writer and the gate as any try does, from the
// same version and the same feedback, and the run goes on from the one that is chosen.

type Notes = Pick<Ledger, "feedback" | "questions" | "mapping">;

/** Lines up the stage's candidates, the user's first. */
export function openContest(session: Session, ledger: Ledger): void {
  const { candidates, agent } = stageOf(session, ledger);
  if (!candidates) return;
  const agents = candidates.agents.length > 0 ? candidates.agents : [agent];
  const queue = [
    ...candidates.inputs.filter((input) => input in session.settings.inputs).map((input) => ({ input })),
    ...Array.from({ length: draftsOf(candidates) }, (_, index) => ({ agent: agents[index % agents.length] })),
  ];
  if (queue.length === 0) return;
  const notes = saveNotes(session, ledger);
  ledger.contest = { queue, base: ledger.current, notes, since: ledger.versions.length, passed: [] };
}

/** Makes a version of the user's own candidate. */
export async function takeGiven(session: Session, ledger: Ledger, input: string): Promise<void> {
  const file = (await sourcesOf(session, ledger)).find(({ kind, name }) => kind === "file" && name === input);
  const text = file?.text ?? String(session.settings.inputs[input]);
  if (file && text.startsWith("base64:"))
    throw new QuorateError("invalid_input", `The candidate in ${input} must be a text file, such as Markdown.`);
  const record = session.crew.code.records[stageOf(session, ledger).record ?? ""];
  addVersion(ledger, session.put(record?.parse(text) ?? documentOf(text)), "user");
}

/** One model asked the same thing writes much the same, so a writer is shown how its own earlier candidates open. */
export async function varietyFor(session: Session, ledger: Ledger): Promise<Strategy[]> {
  const { queue = [], passed = [] } = ledger.contest ?? {};
  const own = passed.filter(({ author }) => author === queue[0]?.agent);
  if (own.length === 0) return [];
  const texts = await Promise.all(own.map(({ version }) => textOf(session, ledger, version)));
  const openings = texts.map((text) => JSON.stringify(text.slice(0, 600))).join(", ");
  const instruction = `This is one of several candidates. Take a clearly different approach from your earlier ones, which open: ${openings}.`;
  return [{ name: "another candidate", instruction }];
}

/** Enters the candidate that has left the gate, and goes back to the start if another is due. Says whether one is. */
export async function closeCandidate(session: Session, ledger: Ledger, version: Version): Promise<boolean> {
  const { contest } = ledger;
  if (!contest) return false;
  const { agent, input } = contest.queue.shift() ?? {};
  const author = agent ?? input ?? "";
  const texts = await Promise.all(contest.passed.map((each) => textOf(session, ledger, each.version)));
  if (!version.gate?.passed)
    session.warn(`The candidate from ${author} failed the gate, and was left out of the vote.`);
  else if (texts.includes(await textOf(session, ledger, version.id)))
    session.warn(`The candidate from ${author} repeats an earlier one, and was left out of the vote.`);
  else contest.passed.push({ version: version.id, author });
  version.notes = saveNotes(session, ledger);
  if (contest.queue.length === 0) return false;
  await restoreNotes(session, ledger, contest.notes);
  ledger.current = contest.base;
  return true;
}

/** Makes a candidate the working version, with its feedback and questions. Its rivals are out of the running. */
export async function chooseCandidate(session: Session, ledger: Ledger, id: string): Promise<void> {
  for (const version of ledger.versions) {
    if (version.stage !== ledger.stage || !version.notes) continue;
    version.preferred = version.id === id ? undefined : false;
    if (version.id === id) await restoreNotes(session, ledger, version.notes);
  }
  ledger.current = id;
  await recordMeasures(session, ledger);
}

export async function textOf(session: Session, ledger: Ledger, id: string): Promise<string> {
  const version = ledger.versions.find((each) => each.id === id);
  if (!version) throw new Error(`There is no version ${id}.`);
  const artifact = await artifactOf(session, version);
  const files = Object.entries(artifact.files).map(([path, text]) => `@@ file ${path}\n${text}`);
  return (artifact.folder ? files.join("\n\n") : mainText(artifact)).trim();
}

function saveNotes(session: Session, { feedback, questions, mapping }: Ledger): string {
  return session.put(structuredClone({ feedback, questions, mapping } satisfies Notes));
}

async function restoreNotes(session: Session, ledger: Ledger, hash: string): Promise<void> {
  const notes = structuredClone(await session.get<Notes>(hash));
  ledger.feedback = notes.feedback;
  ledger.questions = notes.questions;
  ledger.mapping = notes.mapping;
}
