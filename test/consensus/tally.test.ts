import { expect, test } from "vitest";
import { orderFor } from "../../src/agents/ranker.js";
import { tallyRanking } from "../../src/evaluation/tally-ranking.js";

/** Each seat is `[ranking, weight, vetoes]`, over the candidates x, y and z. Giving vetoes makes it a veto seat. */
function count(seats, rules = {}) {
  const ballots = seats.map(([ranking, , vetoes = ""], seat) => ({
    reviewer: `r${seat}`,
    ranking: [...ranking],
    vetoes: [...vetoes],
    reason: "",
  }));
  const reviewers = Object.fromEntries(
    seats.map(([, weight = 1, vetoes], seat) => [`r${seat}`, { weight, veto: vetoes !== undefined }]),
  );
  return tallyRanking([..."xyz"], ballots, { reviewers, quorum: 0, tally: "borda", tie: "earlier", ...rules });
}

test("Borda finds the compromise that plurality misses", () => {
  const seats = [
    ["xyz", 3],
    ["zyx", 2],
    ["yzx", 2],
  ];
  expect(count(seats).standings.map(({ candidate, points }) => candidate + points)).toEqual(["y9", "x6", "z6"]);
  expect(count(seats, { tally: "plurality" }).winner).toBe("x");
});

test("a vote for a vetoed candidate passes to the next choice", () => {
  const { winner, standings } = count([["xzy"], ["xzy"], ["yzx", 1, "x"]], { tally: "plurality" });
  expect(winner).toBe("z");
  expect(standings.at(-1)).toEqual({ candidate: "x", points: 0, vetoedBy: ["r2"] });
});

test("a tie goes to the earlier, or to a person, whatever floating point makes of the weights", () => {
  const seats = [
    ["zyx", 0.1],
    ["zyx", 0.2],
    ["yzx", 0.3],
  ];
  expect(count(seats)).toMatchObject({ winner: "y", tied: ["y", "z"] });
  expect(count(seats, { tie: "ask" })).toMatchObject({ winner: null, tied: ["y", "z"] });
});

test.each([
  ["no quorum", [["xyz"], [""]], { quorum: 2 }],
  ["no quorum", [[""], [""]], {}],
  ["has a veto and did not vote", [["xyz"], ["", 1, ""]], {}],
  ["Every candidate was vetoed", [["xyz", 1, "xyz"]], {}],
])("nothing wins: %s", (message, seats, rules) => {
  expect(count(seats, rules)).toMatchObject({ winner: null, message: expect.stringContaining(message) });
});

test("each seat sees another candidate first, and the order given plays no part", () => {
  const candidates = [..."pqrs"].map((text) => ({ name: text, text }));
  expect(new Set([0, 1, 2, 3].map((seat) => orderFor(seat, candidates)[0].name)).size).toBe(4);
  expect(orderFor(1, candidates.toReversed())).toEqual(orderFor(1, candidates));
});
