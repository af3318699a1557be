import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { scoreDocument } from "../../src/index.js";
import { searchServer } from "../sources/search-server.js";
import { BODY, KEYWORD, OPENING, PAGES, resultPage, runSeo } from "./pipeline.js";

const files = { "serp.json": JSON.stringify(resultPage(KEYWORD, 6)), "pages.txt": PAGES };
const set = { serp: "serp.json", pages: "pages.txt", words: 300 };
const writeGates = (gates) => gates.filter(({ stage }) => stage === "write");
const example = (name: string) => `examples/seo/${name}`;

describe("from a keyword to an article", () => {
  test("passes every gate, waits even when unattended, and publishes on approval", async () => {
    await searchServer("Serper", ({ query }) => ({ body: resultPage(query, 6) }));
    const options = { unattended: true, set: { pages: "pages.txt", words: 300 } };
    const { result, gates, calls, resume, has, read } = await runSeo({}, options, files);
    expect(gates.map(({ stage, strategies }) => [stage, ...strategies])).toEqual([
      ["serp"],
      ["keywords"],
      ["brief"],
      ["write", "link to the site"],
      ["write"],
    ]);
    expect(calls("write")).toHaveLength(3);
    expect(calls("review").map(({ agent, items }) => [agent, items.length])).toEqual([
      ["writer", 20],
      ["editor", 24],
    ]);
    expect(result).toMatchObject({ status: "waiting", pending: { required: true }, measures: { internalLinks: 3 } });
    expect(has("tea.md")).toBe(false);
    expect(read("tea.draft.md")).toMatch(/^---\ndraft: true\n/);
    expect(read("tea.review.md")).toMatch(/APPROVE\n.*100 of 100, PASS\n.*0 CRITICAL/);
    expect(
      ["serp.md", "keywords.md", "keywords.csv", "research.md", "brief.md"].filter((name) => !has(`tea.${name}`)),
    ).toEqual([]);

    expect(await resume({ type: "approve" })).toMatchObject({ status: "accepted", exitReason: "approved" });
    expect(read("tea.md")).toMatch(
      /^---\ntitle: Loose green tea at home\ndescription: Brew it well.\nslug: loose-green-tea\nkeyword: loose green tea\ndate: \d{4}-\d\d-\d\d\n---/,
    );
    expect(read("tea.md")).toContain("[tea pots](https://shop.example/tea-pots)");
    expect(has("tea.draft.md")).toBe(false);
  });

  test("revising goes back to the writer, and rejecting archives", async () => {
    const write = ({ current }) => (current ? `${current} Sip it warm.` : BODY);
    const { resume, has, read } = await runSeo({ write }, { set }, files);
    const revised = await resume({ type: "revise", feedback: [{ text: "Say how to drink it.", section: "Brew" }] });
    expect(revised).toMatchObject({ status: "waiting", text: expect.stringContaining("Sip it warm.\n\n## Store") });
    expect((await resume({ type: "reject" })).status).toBe("rejected");
    expect(read("tea.rejected.md")).toContain("Sip it warm.");
    expect([has("tea.md"), has("tea.draft.md")]).toEqual([false, false]);
  });

  test("each measured miss has its strategy, and a spent ladder asks a person", async () => {
    const write = "The organisational implementation of the preparation necessitates considerable experimentation.";
    const { result, gates, calls, has } = await runSeo({ write }, { set }, files);
    expect(writeGates(gates)[0].strategies).toEqual([
      "ease the reading",
      "fit the length",
      "tune the keyword",
      "link to the site",
    ]);
    expect(writeGates(gates).map(({ next }) => next)).toEqual(["retry", "retry", "retry", "escalate"]);
    expect(calls("write").at(-1)?.prompt).toContain("5 to 10 more points of reading ease");
    expect(result).toMatchObject({ status: "waiting", exitReason: "gate_escalation" });
    expect(calls("review")).toEqual([]);
    expect(has("tea.md")).toBe(false);
  });

  test("low E-E-A-T takes the strategies of its weak parts, and is recommended for rejection", async () => {
    const review = ({ items }) => ({ quote: OPENING, yes: items.filter((id) => /^(expertise|trust)/.test(id)) });
    const script = { review, place: { section: "brew" }, write: ({ current }) => (current ? `${current} So.` : BODY) };
    const { result, gates, calls, read } = await runSeo(script, { set: { serp: "serp.json", words: 300 } }, files);
    expect(writeGates(gates)[0].strategies).toEqual(["add experience", "add authority"]);
    expect(calls("write").at(-1)?.prompt).toContain("Cite three to five");
    expect(result.pending?.missed).toMatchObject([{ name: "eeat", actual: 50 }]);
    expect(read("tea.review.md")).toMatch(/REJECT\n.*50 of 100, FAIL/);
    expect(read("tea.review.md")).toContain("| internalLinks | ≥ 2 | - | not checked |");
  });

  test("--from write edits an existing article, and the review counts the editor's issues", async () => {
    const feedback = [
      { priority: "must", section: "tea", text: "Drop the health promise." },
      { priority: "could", section: "tea", text: "Vary how sentences open." },
    ];
    const script = { "editor.review": { yes: true, quote: OPENING, addressed: "no", feedback } };
    const { result, read } = await runSeo(script, { from: "write", input: "in.md" }, { "in.md": `# Tea\n\n${BODY}\n` });
    expect(result).toMatchObject({ status: "waiting", measures: { lengthOffTarget: 0 } });
    expect(read("tea.review.md")).toMatch(/REVISE\n.*PASS\n.*1 CRITICAL, 1 HIGH, 2 MEDIUM/);
    expect(read("tea.review.md")).toContain("Give sources to cite with --context FILE. (externalLinks)");
    expect(read("tea.review.md")).toContain("### CRITICAL (1)\n\n- tea: Drop the health promise. (editor)");
  });

  test("the example runs with no search key, one short task at a time", async () => {
    const list = ({ count }) => Array.from({ length: 9 }, (_, at) => `- "cold brew idea ${count}x${at}"`).join("\n");
    const script = {
      "label-result": ({ prompt }) => (prompt.includes("Makers, Compared") ? "commercial" : "informational"),
      "list-keywords": list,
      "article-title": "Title: Cold brew coffee at home",
      "article-headings": "1. Choose\n2. Brew\n3. Store",
      "article-description": "Learn to brew it.",
      draft: BODY.replace(KEYWORD, "cold brew coffee"),
      check: ({ prompt }) =>
        prompt.includes("Is it free of") ? "Yes" : 'Yes. "We brew cold brew coffee each day in our shop. Warm your"',
      vote: "Yes",
    };
    const given = { serp: "made-up-search.json", keywords: "made-up-keywords.csv", pages: "made-up-pages.txt" };
    const paths = Object.fromEntries(Object.entries(given).map(([name, file]) => [name, example(file)]));
    const options = {
      small: true,
      context: [example("notes.md")],
      set: { keyword: "cold brew coffee", words: 300, ...paths },
    };
    const { result, gates, read } = await runSeo(script, options);
    expect(result.message).not.toMatch(/script/);
    expect(gates.filter(({ passed }) => passed).map(({ stage }) => stage)).toEqual([
      "serp",
      "keywords",
      "brief",
      "write",
    ]);
    expect(result.pending?.reason).toBe("approval");
    expect(read("tea.draft.md")).toContain("# Cold brew coffee at home\n");
    expect(read("tea.research.md")).toMatch(/\| ratio \| \d/);
  });
});

describe("seo-optimize", () => {
  const article = readFileSync(example("article.md"), "utf8");
  const options = {
    crew: "seo-optimize",
    input: "in.md",
    set: { keyword: "cold brew coffee", pages: example("made-up-pages.txt") },
  };
  const PLAIN = {
    "The preparation":
      "Cold brew coffee needs very little gear. But the grind size matters a lot. If it is too fine, the drink will be bitter.",
    "Extending the":
      "Do not steep it for too long, or it tastes of wood. We found that out when we left a batch for 30 hours.",
    "Individuals who": "Do you love the bright taste of a light roast? Then skip this, as cold water dulls it.",
  };
  const eased = (text: string) =>
    Object.entries(PLAIN).reduce((rest, [start, plain]) => rest.replace(new RegExp(`${start}.*`), plain), text);

  test("scores with no model", async () => {
    const score = await scoreDocument(example("article.md"), { crew: "seo-optimize", set: options.set });
    expect(score).toMatchObject({ passed: false, judged: false, measures: { internalLinks: 0, externalLinks: 2 } });
    expect(score.findings).toContainEqual(expect.objectContaining({ line: 12, measure: "fleschReadingEase" }));
    expect(score.findings.map(({ message }) => message).join()).toContain("guides/grind-size");
  });

  test("reaches the target and reports before and after; the result is then left alone", async () => {
    const script = {
      review: { yes: true, quote: "We brew a batch every night" },
      write: ({ current }) => eased(current),
    };
    const { result, read } = await runSeo(script, options, { "in.md": article });
    expect(result).toMatchObject({ status: "accepted", exitReason: "quality_threshold" });
    expect(read("tea.optimization.md")).toContain("| Internal links | 0 | below minimum | 3 | target |");
    expect(read("tea.md")).toContain("[grind size](https://roastery.example/guides/grind-size)");

    const again = await runSeo({ ...script, write: [] }, options, { "in.md": result.text });
    expect(again.result).toMatchObject({ status: "accepted", iterations: 0, text: result.text });
    expect(again.read("tea.optimization.md")).toContain("already on target");
  });

  test("warns of the markers that it leaves, and approval settles them and adds no front matter", async () => {
    const script = {
      review: { yes: true, quote: "We brew a batch every night" },
      write: ({ current }) => eased(current),
    };
    const marked = `${article}\nA jar costs [open question: What price?] and lasts [proposed: a week].\n`;
    const { result, resume, read } = await runSeo(script, options, { "in.md": marked });
    expect(result.status).toBe("accepted");
    expect(result.warnings.join()).toMatch(/still in the result.*--approve.*a week.*What price/);
    const { message, warnings } = await resume({ type: "approve" });
    expect(message).toMatch(/accepted 1 proposal.*took out 1 open question/);
    expect(warnings.join()).toContain("“A jar costs […] and lasts a week.”");
    expect(warnings.join()).not.toContain("still in the result");
    expect(read("tea.md")).not.toMatch(/\[(open question|proposed):|^date:/m);
  });

  test("a small model's plainer passage replaces the hard one, wrapped or not", async () => {
    const reword = ({ prompt }) => eased(/\nLine: ([\s\S]*?)\nWrite/.exec(prompt)?.[1]?.replace("\n", " ") ?? "");
    const check = ({ prompt }) =>
      prompt.includes("Is it free of") ? "Yes" : 'Yes. "Get a big jar, some paper filters and fresh beans."';
    const wrapped = article.replace("equipment, although", "equipment,\nalthough");
    const set = { keyword: "cold brew coffee" };
    const { result } = await runSeo(
      { reword, check, vote: "Yes" },
      { ...options, set, small: true },
      { "in.md": wrapped },
    );
    expect(result).toMatchObject({ status: "accepted", message: "Every target is reached." });
    expect(result.text).toContain(`## What you need\n\n${PLAIN["The preparation"]}\n\nGet a big jar`);
    expect(result.text).not.toContain("[proposed:");
  });

  test("needs an article", async () => {
    await expect(runSeo({}, { crew: "seo-optimize" })).rejects.toThrow("works on an existing document");
  });

  test("gives up after three retries", async () => {
    const { result, gates, read } = await runSeo({ place: {} }, options, { "in.md": article });
    expect(gates.filter(({ iteration }) => iteration === 1)).toHaveLength(4);
    expect(result).toMatchObject({ status: "waiting", exitReason: "gate_escalation" });
    expect(read("tea.optimization.md")).toContain("not on target yet");
  });
});
