/** The writer's whole replies in an iteration, JSON and rationale included, against the document's bare text. */
export async function measure({ reference }) {
  const writes = (await reference()).transcript.filter(({ task }) => task === "write");
  const shares = [...new Set(writes.map(({ document }) => document))].map((document) => {
    const replies = writes.filter((call) => call.document === document).map(({ reply }) => reply);
    return replies.join("").length / document.length;
  });
  const share = Math.max(...shares);
  return [
    {
      name: "Writer's output for 2 of 10 sections",
      figure: `${(100 * share).toFixed(1)}% of a full rewrite`,
      target: "≤ 25%",
      met: share <= 0.25,
    },
  ];
}
