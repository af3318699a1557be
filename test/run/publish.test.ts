import { expect, it } from "vitest";
import { withPublicationFields } from "../../src/document/publication-fields.js";
import { panelCrew, runScripted } from "../support/runs.js";

it("drops the headings that approval empties, and warns of each hole and of a gate that now fails", async () => {
  const kept = "# Tea\n\nUse soft water.";
  const text = `${kept} [open question: Which filter?]\n\n## Results\n\n### Ours\n\n[open question: What did you find?]\n
## Price\n\n| Tea | Heat |\n|---|---|\n| Sencha | [open question: How hot?] |\n\n## Task 2\n\n[open question: What next?]\n\n## Notes\n`;
  const crew = await panelCrew(
    { metrics: {}, approval: true, publish: {}, gate: { thresholds: { size: { min: text.length } } } },
    { measures: { size: ({ text }) => ({ value: text.length }) } },
  );
  const { resume } = await runScripted({ review: { vote: "complete" } }, { crew, input: { text } });
  const approved = await resume({ type: "approve" });
  expect(approved.text).toBe(
    `${kept}\n\n## Price\n\n| Tea | Heat |\n|---|---|\n| Sencha | |\n\n## Task 2\n\n## Notes\n`,
  );
  expect(approved.warnings).toEqual([
    expect.stringContaining("“| Sencha | […] |”"),
    expect.stringContaining("fails the gate: size"),
  ]);
});

const OPENING = "Good tea needs soft water and a little care.";
const published = (text: string) => withPublicationFields(text, ["slug", "description", "date"], new Date(0));

it.each([
  OPENING.replace(" and ", "\nand "),
  `*By Ann B. Lee*\n\n${OPENING}`,
  `![A pot.](pot.jpg)\n\n${OPENING}`,
  `5 min read\n\n${OPENING}`,
])("describes an article that opens with %j by its first paragraph", (opening) => {
  expect(published(`# Tea\n\n${opening}\n\nMore.\n`)).toContain(`\ndescription: ${OPENING}\n`);
});

it("adds to TOML front matter in TOML", () => {
  const given = 'title = "Green tea"\ndate = 2020-01-01\n[extra]\nx = 1\n';
  const rest = `+++\n\n# Tea\n\n${OPENING}\n`;
  expect(published(`+++\ndescription = ""\n${given}${rest}`)).toBe(
    `+++\nslug = "green-tea"\ndescription = "${OPENING}"\n${given}${rest}`,
  );
});
