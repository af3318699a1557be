import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { searchServer } from "../sources/search-server.js";
import { KEYWORD, keywordMap, outline, PAGES, resultPage, runSeo } from "./pipeline.js";

const saved = { "serp.json": JSON.stringify(resultPage(KEYWORD, 6)) };
const research = { crew: "seo-research", set: { serp: "serp.json" } };
const clear = () => searchServer("Serper", ({ query }) => ({ body: resultPage(query, 6) }));

describe("before any model call", () => {
  const never = { "label-results": [] };
  test.each([
    [{}, /SERPER_API_KEY.*--set serp=FILE/],
    [{ serp: "pages.csv" }, /pages\.csv is not JSON/],
    [{ serp: "serp.json", keywords: "pages.csv" }, /Columns found: Page, Clicks/],
    [{ serp: "serp.json", pages: "pages.csv" }, /lists no pages/],
    [{ serp: "serp.json", words: 5 }, /100 to 10000/],
    [{ serp: "serp.json", keyword: "" }, /keyword is missing/],
  ])("%j is refused", async (set, message) => {
    await expect(runSeo(never, { set }, { ...saved, "pages.csv": "Page,Clicks\nhome,3" })).rejects.toThrow(message);
  });

  test("a refused key fails the run, which goes on once the key works", async () => {
    const { requests } = await searchServer("Serper", ({ query }) =>
      requests.length === 1 ? { status: 403, body: { message: "Unauthorized." } } : { body: resultPage(query, 6) },
    );
    const { result, calls, resume } = await runSeo({}, { crew: "seo-research" });
    expect(result).toMatchObject({ status: "failed", message: expect.stringContaining("SERPER_API_KEY") });
    expect(calls()).toEqual([]);
    expect((await resume()).status).toBe("accepted");
  });
});

describe("the serp stage", () => {
  test("searches again on each step of its ladder, then asks a person", async () => {
    const { requests } = await searchServer("Serper", ({ query }) => ({ body: resultPage(query, 3, 3) }));
    const { result, gates, resume, read } = await runSeo({}, { crew: "seo-research" });
    expect(requests.map(({ query }) => query)).toEqual([
      KEYWORD,
      "green tea",
      ...["green tea leaves", "unbagged green tea", "whole leaf green tea"],
      ...[`${KEYWORD} taste`, "green tea taste", "green tea leaves taste"],
    ]);
    expect(gates.map(({ next }) => next)).toEqual(["retry", "retry", "retry", "escalate"]);
    expect(result).toMatchObject({ status: "waiting", exitReason: "gate_escalation", stage: "serp" });
    expect(result.pending?.missed).toMatchObject([{ name: "intentConfidence", actual: 50, gap: 30 }]);
    expect((await resume({ type: "approve" })).status).toBe("accepted");
    expect(read("tea.research.md")).toContain("mixed");
  });

  test("passes on further evidence, and still reports the keyword's own split", async () => {
    await searchServer("Serper", ({ query }) => ({
      body: query === KEYWORD ? resultPage(query, 3, 2) : resultPage(query, 10),
    }));
    const { result, read } = await runSeo({}, { crew: "seo-research" });
    expect(result.status).toBe("accepted");
    expect(read("tea.research.md")).toContain(
      "mixed, led by informational (informational 3 of 5, transactional 2 of 5)",
    );
    expect(read("tea.research.md")).toContain("informational 13 of 15");
  });

  test("counts a site once and the user's own not at all, and makes up no more", async () => {
    const reply = resultPage(KEYWORD, 6);
    reply.organic.forEach((each, at) => {
      if (at < 3) each.link = ["https://a.big.example/1", "https://b.big.example/2", "https://www.shop.example/"][at];
    });
    const set = { serp: "serp.json", site: "shop.example" };
    const { result, calls, read } = await runSeo({}, { set }, { "serp.json": JSON.stringify(reply) });
    expect(result.pending?.missed).toMatchObject([{ name: "competitors", actual: 4 }]);
    expect(calls()).toHaveLength(1);
    expect(read("tea.serp.md")).toContain("Searching again needs a search service.");
  });

  test("has nothing to label when nothing is found", async () => {
    await searchServer("Brave", ({ query }) => ({ body: { query: { original: query } } }));
    const { result, calls } = await runSeo({}, { until: "serp" });
    expect(result.pending?.missed.map(({ actual }) => actual)).toEqual([0, 0, 0]);
    expect(calls("label-results")).toEqual([]);
  });
});

describe("the keywords stage", () => {
  test("takes figures from the export alone, and writes a safe CSV file and a graded report", async () => {
    const rows =
      "Keyword,Volume,KD,Intents\nbuy green tea,900,10,Transactional\n=green tea|<b>,,,\ngreen tea kinds 1,40,,";
    const set = { serp: "serp.json", keywords: "export.csv" };
    const { result, read } = await runSeo({}, { ...research, set }, { ...saved, "export.csv": rows });
    expect(result).toMatchObject({ status: "accepted", measures: { keywordCount: 64, intentsCovered: 4 } });
    const table = parse(read("tea.keywords.csv"), { columns: true, bom: true });
    expect(table.slice(0, 3)).toMatchObject([
      { keyword: KEYWORD, origin: "observed", volume: "" },
      { keyword: "buy green tea", intent: "transactional", volume: "900", difficulty: "10" },
      { keyword: "green tea kinds 1", origin: "observed", volume: "40", difficulty: "" },
    ]);
    expect(table).toContainEqual(expect.objectContaining({ keyword: "'=green tea|<b>" }));
    expect(table.at(-1)).toMatchObject({ origin: "suggested", volume: "" });
    expect(read("tea.research.md")).toContain("| Keywords | 64 | target |");
    expect(read("tea.research.md")).toContain("| =green tea\\|\\<b\\> |");
  });

  test("climbs its ladder with new searches, counts repeats once, then asks a person", async () => {
    const { requests } = await clear();
    const { result, calls, read } = await runSeo({ "research-keywords": keywordMap(20) }, { crew: "seo-research" });
    expect(
      calls("research-keywords").map(({ prompt }) => /how, what, why|for startups|adjacent topics/.exec(prompt)?.[0]),
    ).toEqual([undefined, "how, what, why", "for startups", "adjacent topics"]);
    expect(requests).toHaveLength(7);
    expect(result).toMatchObject({ status: "waiting", exitReason: "gate_escalation" });
    expect(result.pending?.missed).toMatchObject([{ name: "keywordCount", actual: 28 }]);
    expect(read("tea.research.md")).toContain("| Keywords | 28 | below minimum |");
  });

  test("regroups too few clusters in code", async () => {
    const lumped = {
      clusters: [
        {
          name: "tea",
          keywords: ["pot", "cup", "tin"].flatMap((word) => keywordMap(20, 1, word).clusters[0].keywords),
        },
      ],
    };
    const { result, gates } = await runSeo({ "research-keywords": lumped }, research, saved);
    expect(gates.filter(({ stage }) => stage === "keywords").map(({ passed }) => passed)).toEqual([false, true]);
    expect(result.measures.clusterCount).toBe(3);
  });

  test("hands a person's feedback to the researcher", async () => {
    const answer = ({ prompt }) => keywordMap(prompt.includes("Cover matcha") ? 60 : 20);
    const { resume } = await runSeo({ "research-keywords": answer }, research, saved);
    expect((await resume({ type: "revise", feedback: "Cover matcha" })).status).toBe("accepted");
  });
});

describe("the brief stage", () => {
  const options = { until: "brief", set: { serp: "serp.json", pages: "pages.txt" } };
  const files = { ...saved, "pages.txt": PAGES };

  test("is asked again for what is missing, and lets in no made-up figure", async () => {
    const plans = [outline("Brew", "brew"), outline("Choose", "Brew", "Store")];
    const { result, read } = await runSeo({ "plan-article": plans }, options, files);
    expect(result).toMatchObject({
      status: "accepted",
      measures: { briefSections: 3, briefLength: 1200, briefLinks: 3 },
    });
    expect(read("tea.md")).toContain("Say how.");
    expect(read("tea.md")).not.toContain("87%");
  });

  test("asks a person when its ladder is spent", async () => {
    const { result, calls } = await runSeo({ "plan-article": outline("Brew") }, options, files);
    expect(result).toMatchObject({ status: "waiting", exitReason: "gate_escalation", stage: "brief" });
    expect(calls("plan-article")).toHaveLength(4);
  });
});

test("each stage starts from the file of the one before, with a person's edits", async () => {
  const step = async (stage: string, text: string, until = stage) => {
    const run = await runSeo({}, { from: stage, until, input: "in.md", set: { words: 300 } }, { "in.md": text });
    return { ...run, text: run.result.text };
  };
  const serp = await runSeo({}, { until: "serp", set: { serp: "serp.json" } }, saved);
  const keywords = await step("keywords", serp.read("tea.md").replace("tea taste", "tea smell"));
  expect(keywords.text).toMatch(/\| loose green tea smell \|.*\| observed \|/);
  const brief = await step("brief", keywords.text);
  expect(brief.text).toContain("- loose green tea smell");
  const article = await step("write", brief.text.replace("| Store |", "| Keep |"));
  expect(article.result.pending?.reason).toBe("approval");
  expect(article.text).toContain("## Keep");
  await expect(step("brief", serp.read("tea.md"))).rejects.toThrow('titled "Keywords: …"');
});
