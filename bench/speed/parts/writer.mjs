/** The writer's whole reply in an iteration, JSON and reasons included, against the document's bare text. */
export async function measure({ reference }) {
  const revisions = (await reference()).transcript.filter(({ task }) => task === "revise");
  const share = Math.max(...revisions.map(({ reply, document }) => reply.length / document.length));
  return [
    {
      name: "Writer's output for 2 of 10 sections",
      figure: `${(100 * share).toFixed(1)}% of a full rewrite`,
      target: "≤ 25%",
      met: share <= 0.25,
    },
  ];
}
