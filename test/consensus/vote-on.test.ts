import { expect, test } from "vitest";
import { voteOn } from "../../src/index.js";
import { scriptedModel } from "../../src/testing/index.js";
import { project } from "../examples/project.js";
import { crewServer } from "../support/crew-server.js";
import { prefers } from "./prefers.js";

const texts = [{ text: "Red", name: "from-the-boss" }, { text: "Green" }, { text: "Blue" }];

test("the default panel votes blind, and each ballot has its reason", async () => {
  const model = scriptedModel({
    rank: prefers(["Green", "Blue", "Red"]),
    "sceptic.rank": prefers(["Red", "Green", "Blue"]),
  });
  const result = await voteOn(texts, { model, brief: "A colour for go." });
  expect(result).toMatchObject({ winner: "2", text: "Green", usage: { calls: 3 } });
  expect(result.ballots.at(-1)).toEqual({
    reviewer: "sceptic",
    ranking: ["from-the-boss", "2", "3"],
    vetoes: [],
    reason: "[from-the-boss] is clearest.",
  });
  for (const { prompt } of model.calls) expect(prompt).not.toContain("boss");
});

test("a ballot that names a candidate twice is an abstention, and a panel that all fails is an error", async () => {
  const spoilt = { reason: "", ranking: ["A", "A", "B"] };
  const model = scriptedModel({ rank: prefers(["Blue", "Red", "Green"]), "expert.rank": spoilt });
  const { winner, ballots, warnings } = await voteOn(texts, { model });
  expect([winner, ballots[1].ranking, warnings]).toEqual(["3", [], [expect.stringContaining("expert abstained")]]);
  await expect(voteOn(texts, { model: scriptedModel({ rank: spoilt }) })).rejects.toThrow("no usable reply");
});

test.each([
  [[{ text: "Red" }], "2 to 26"],
  [[{ text: "Red" }, { text: " " }], "empty"],
  [[{ text: "Red" }, { text: "Red\n" }], "the same"],
  [[{ text: "Red" }, "no-such-file.md"], "no-such-file.md"],
])("%j is refused before any call", async (given, message) => {
  await expect(voteOn(given, { model: scriptedModel({}) })).rejects.toThrow(message);
});

test("quorate vote takes files and texts, and a crew's weights and veto", async () => {
  const order = ["Guaranteed", "Close", "Receipts"];
  const { env } = await crewServer({ rank: prefers(order), "legal.rank": prefers(order.toReversed(), ["Guaranteed"]) });
  const { node } = project({ "a.md": "No penalties. Guaranteed.", "b.md": "Close the shop." });
  const vote = ["node_modules/quorate/dist/cli/main.js", "vote", "a.md", "b.md", "--text", "Receipts in."];
  const printed = await node([...vote, "--crew", "examples/taglines/crew.yaml"], env);
  expect(printed).toMatch(/^b\.md wins by Borda count, 3 to 1\./);
  expect(printed).toContain("legal: 3 > b.md > a.md; vetoes a.md\n  [3] is clearest.");
});
