import { expect, test } from "vitest";
import { NOTE } from "../support/documents.js";
import { panelCrew, runScripted, wantsMore } from "../support/runs.js";

const script = { review: wantsMore(), write: ({ current }) => `${current} Q50` };
const crew = panelCrew({ maxIterations: 1 });
const must = { type: "revise", feedback: [{ section: "Details", text: "Name the owner.", priority: "must" }] };

test("an edit sent twice does not answer the next pause", async () => {
  const { resume } = await runScripted(script, { crew });
  const edit = { type: "edit", text: NOTE.replace("files.", "files, at last.") };
  await resume(edit);
  await expect(resume(edit)).rejects.toThrow(/already applied/);
});

test("a person is told that their feedback is on a locked section", async () => {
  const { resume } = await runScripted(script, { crew, lock: ["Details"] });
  expect((await resume(must)).warnings).toContainEqual(expect.stringContaining("locked section “details”"));
});

test("a person's must that the writer declines stays open, with the reason", async () => {
  const write = ({ section, current, prompt }) =>
    section === "details"
      ? {
          text: current,
          addresses: [],
          declined: [...prompt.matchAll(/\bf\d+\b/g)].map(([feedback]) => ({
            feedback,
            reason: "No source names one.",
          })),
        }
      : `${current} Q50`;
  const { resume } = await runScripted({ ...script, write }, { crew });
  expect((await resume(must)).openFeedback).toContainEqual(
    expect.objectContaining({ text: "Name the owner.", declinedBecause: "No source names one." }),
  );
});

test("an edited draft sent twice is known, though its draft mark is taken off", async () => {
  const { resume } = await runScripted(script, { crew: panelCrew({ maxIterations: 1, approval: true }) });
  const edit = { type: "edit", text: `---\ndraft: true\n---\n\n${NOTE.replace("files.", "files, at last.")}` };
  await resume(edit);
  await expect(resume(edit)).rejects.toThrow(/already applied/);
});
