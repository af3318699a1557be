// npx jiti examples/user-stories/extract.ts [FILE]
import { defineCrew, runCrew } from "quorate";
import { z } from "zod";

const backlog = z.object({
  stories: z.array(z.object({ as: z.string(), want: z.string(), criteria: z.array(z.string()) })).min(1),
});

const crew = defineCrew({
  name: "user-stories",
  agents: {
    analyst: { prompt: "You turn a product initiative into user stories, each with acceptance criteria." },
    tester: { prompt: "You check that the stories cover the initiative, and that each criterion can be tested." },
  },
  records: { backlog },
  measures: {
    untestable: ({ artifact }) => {
      const bare = backlog.parse(artifact.data).stories.filter(({ criteria }) => criteria.length === 0);
      return {
        value: bare.length,
        findings: bare.map(({ want }) => ({ line: 1, message: `Give “${want}” criteria.` })),
      };
    },
  },
  agent: "analyst",
  record: "backlog",
  gate: { thresholds: { untestable: { max: 0 } } },
  panel: { reviewers: { tester: {} } },
  exits: { consensus: { action: "accept" } },
});

const { status, data, output } = await runCrew({ crew, input: process.argv[2] ?? "examples/pid/initiative.md" });
for (const story of data?.stories ?? []) console.log(`As ${story.as}, I want ${story.want}.`);
console.log(`${status}: ${output}`);
