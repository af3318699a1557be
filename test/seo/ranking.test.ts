import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { scoreDocument } from "../../src/index.js";
import { quorate } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { BODY, KEYWORD, keywordMap, OPENING, PAGES, resultPage, runSeo } from "./pipeline.js";
import { site } from "./site.js";

const page = (extra: string, words = 100) =>
  `<html><head><title>Tea</title></head><body><nav><a href="/">Newsletter</a></nav><article><h2>Kettle care</h2>
  <p>The water temperature matters, and so does the infuser. ${extra}</p><table><tr><td>${"Yes. ".repeat(words)}</td></tr></table>
  <p>See <a href="https://health.gov/tea">the ministry</a> and <a href="https://rival.example/">our shop</a>.</p></article></body></html>`;
const serp = (more = {}) => JSON.stringify({ ...resultPage(KEYWORD, 6), ...more });
const saved = { "ranking/a.html": page("Caffeine is low.", 700), "ranking/b.html": page("Mind the tannin.", 800) };

describe("the brief", () => {
  const peopleAlsoAsk = [
    { question: "Does loose green tea have caffeine?" },
    { question: "Can you freeze green tea?" },
  ];
  const files = {
    ...saved,
    "ranking/photo.png": "",
    "serp.json": serp({ peopleAlsoAsk }),
    "pages.txt": `${PAGES}\nhttps://shop.example/loose-green-tea-guide`,
  };
  const set = { serp: "serp.json", pages: "pages.txt", ranking: "ranking" };

  test("takes its length, terms, open questions and authorities from the saved pages", async () => {
    const { result, read, calls } = await runSeo({}, { until: "brief", set }, files);
    const brief = read("tea.md");
    const list = (title: string) => brief.split(`## ${title}`)[1]?.split("\n## ")[0];
    expect(result.measures.briefLength).toBe(800);
    expect(list("Terms")).toMatch(/- water temperature\n/);
    expect(list("Terms")).not.toMatch(/newsletter|tannin|ministry/i);
    expect(list("Questions that no ranking page answers")?.trim()).toBe("- Can you freeze green tea?");
    expect(list("Overlap")).toContain("https://shop.example/loose-green-tea-guide");
    expect(list("Link targets")?.match(/^\| source .*/gm)).toEqual([
      "| source | the ministry | https://health.gov/tea |",
    ]);
    expect(brief).toContain("**Introduction:**");
    expect(calls("plan-article")[0]?.prompt).toMatch(/<data>[\s\S]*Kettle care[\s\S]*<\/data>/);
    expect(result.warnings).toEqual(["The ranking page photo.png was not read: it is neither HTML nor Markdown."]);
  });

  test("serves one cluster and one intent, the easier keywords first", async () => {
    const keywords = (intent: string, ...names: string[]) =>
      names.map((name) => ({ keyword: `${KEYWORD} ${name}`.trim(), intent, funnel: "awareness" }));
    const own = [...keywords("informational", "", "hard", "easy"), ...keywords("transactional", "near me")];
    const map = { clusters: [{ name: "brewing", keywords: own }, ...keywordMap(60).clusters], drop: [] };
    const csv = `Keyword,Volume,KD\n${KEYWORD} hard,9000,70\n${KEYWORD} easy,1500,15\n${KEYWORD} near me,5000,5\n`;
    const options = { until: "brief", set: { serp: "serp.json", keywords: "k.csv" } };
    const { read } = await runSeo({ "research-keywords": map }, options, { "serp.json": serp(), "k.csv": csv });
    const listed = read("tea.md").split("## Keywords\n\n")[1]?.trim().split("\n");
    expect(listed?.slice(0, 3)).toEqual([`- ${KEYWORD}`, `- ${KEYWORD} easy`, `- ${KEYWORD} hard`]);
    expect(listed?.join()).not.toMatch(/near me|kind/);
  });
});

describe("fetching", () => {
  async function ranked() {
    const server = await site({ "/robots.txt": "User-agent: *\nDisallow: /4", "/0": page(""), "/1": page("") });
    const organic = [0, 1, 4].map((at) => ({
      title: "How to",
      link: `http://${server.host}/${at}`,
      snippet: "Steep.",
    }));
    onTestFinished(() => void vi.unstubAllEnvs());
    return { ...server, files: { "serp.json": serp({ organic }), "in.md": `# Tea\n\n${BODY}\n` } };
  }

  test("is off unless asked for, and names each page that it did not read", async () => {
    const { host, asked, files } = await ranked();
    const run = (more: object) => runSeo({}, { until: "serp", set: { serp: "serp.json", ...more } }, files);
    expect((await run({ fetch: "yes" })).result.text).toContain("is a private address");
    vi.stubEnv("QUORATE_FETCH_ALLOW_HOSTS", host);
    await run({});
    expect(asked).toEqual([]);
    const { result } = await run({ fetch: "yes" });
    expect(result.text).toMatch(
      /Ranking pages read: 2[\s\S]*Kettle care[\s\S]*\/4 was not read: its robots.txt forbids it/,
    );
    expect(asked.sort()).toEqual(["/0", "/1", "/robots.txt"]);
  });

  test("gives seo-optimize the pages too", async () => {
    const { host, files } = await ranked();
    vi.stubEnv("QUORATE_FETCH_ALLOW_HOSTS", host);
    const options = { crew: "seo-optimize", input: "in.md", set: { serp: "serp.json", fetch: "yes" } };
    const write = ({ current }) =>
      current.replace("Warm your", "Kettle care matters. Mind the water temperature and infuser. Warm your");
    const { read, calls } = await runSeo({ write }, options, files);
    expect(calls("write")[0]?.prompt).toContain("The ranking pages cover these, and the article does not");
    expect(read("tea.optimization.md")).toMatch(/terms \(%\) \| 0 \| below minimum \| 75 \| target/);
  });
});

describe("score", () => {
  const set = {
    keyword: "cold brew coffee",
    serp: "examples/seo/made-up-search.json",
    pages: "examples/seo/made-up-pages.txt",
    ranking: "examples/seo/made-up-ranking",
    neverLink: "spam.example",
  };
  const faults = async (text: string, crew = "seo-optimize") => {
    const { findings } = await scoreDocument({ text }, { crew, set });
    const onPage = /Faults|AltText|unknownLinks|barredLinks|copied|Placement/;
    return findings.filter(({ measure }) => onPage.test(measure)).map(({ line, measure }) => `${line} ${measure}`);
  };

  test("names each on-page fault with its line", async () => {
    const text = `---\ntitle: ${"Cold brew coffee, ".repeat(4)}\n---\n# Welcome\n# Another\n![](jar.jpg)\n##### Deep
Steep coarse grounds in cold water for 12 to 18 hours, as cold brew coffee needs.\n
[A](/guides/grind-size/?from=blog) [B](https://roastery.example/nope)
[C](https://www.spam.example/a) [D](https://foodstandards.example/cold-brew)\n`;
    expect((await faults(text)).sort()).toEqual([
      "1 descriptionFaults",
      "10 unknownLinks",
      "11 barredLinks",
      "2 titleFaults",
      "4 keywordPlacement",
      "5 headingFaults",
      "6 missingAltText",
      "7 headingFaults",
      "7 keywordPlacement",
      "8 copiedPassages",
    ]);
  });

  test("prints the figures with their grades, met or not", async () => {
    const folder = scratch({ "in.md": `# Loose green tea\n\n${BODY}\n` });
    const args = ["score", join(folder, "in.md"), "--crew", "seo-optimize", "--set", `keyword=${KEYWORD}`];
    const { stdout } = await quorate(args, { cwd: folder });
    expect(stdout).toMatch(/fleschReadingEase 9\d(\.\d)?, easier than target\n\s*keywordDensity 2\.\d+, too high/);
  });

  test("finds none in a sound page, whose quotation and own choice of link stay", async () => {
    const text = `---\ntitle: Cold brew coffee\ndescription: Make cold brew coffee.\n---\n## Cold brew coffee in a jar\n
For cold brew coffee, [one guide](https://brewnotes.example/x) says “steep coarse grounds in cold water for 12 to 18 hours”.\n
![A jar](jar.jpg) [Home](/)\n\n\`\`\`md\n# Code\n![](x.png)\n\`\`\`\n`;
    expect(await faults(text)).toEqual([]);
  });
});

describe("publishing", () => {
  const files = { "serp.json": serp() };
  const set = { serp: "serp.json", words: 300 };

  test("a draft that cites a competitor is sent back", async () => {
    const cited = BODY.replace("Warm your", "[Warm](https://loosegreentea0.example/tea) your");
    const { gates } = await runSeo({ write: ({ current }) => (current ? BODY : cited) }, { set }, files);
    expect(gates.filter(({ stage }) => stage === "write").map(({ strategies }) => strategies)).toEqual([
      ["fix the page"],
      [],
    ]);
  });

  test("a must that only the author can settle is CRITICAL until it is answered", async () => {
    const feedback = [{ priority: "must", needsAnswer: true, text: "Is the shop licensed to say this?" }];
    const script = { "editor.review": { yes: true, quote: OPENING, vote: "complete", feedback } };
    const { result, read } = await runSeo(script, { set }, files);
    expect(result.exitReason).toBe("needs_input");
    expect(read("tea.review.md")).toMatch(/REVISE\n.*\n.*1 CRITICAL[\s\S]*Is the shop licensed/);
  });

  test("approval settles the markers, says so first, and fills the front matter", async () => {
    const text = `# Loose green tea\n\n${BODY} Use [proposed: soft water]. [open question: Which shop?]\n`;
    const { result, resume, read } = await runSeo({}, { from: "write", input: "in.md" }, { "in.md": text });
    expect(result.message).toContain(
      "Approving accepts 1 proposal (“soft water”) and takes out 1 open question (“Which shop?”).",
    );
    const approved = await resume({ type: "approve" });
    expect(approved).toMatchObject({ status: "accepted", judged: true, questions: [], scores: { overall: 100 } });
    expect(approved.message).toContain("accepted 1 proposal (“soft water”) and took out 1 open question");
    expect(read("tea.md")).toMatch(
      /^---\nslug: loose-green-tea\ndescription: We brew .{20,150}\ndate: \d{4}-\d\d-\d\d\n---\n\n# Loose/,
    );
    expect(read("tea.md")).toMatch(/Use soft water\.\n$/);
  });

  test("an escalation gives each attempt's figures", async () => {
    const replies = [resultPage(KEYWORD, 2), resultPage("tea", 1), resultPage("leaf tea", 1)];
    const { result } = await runSeo({}, { set }, { "serp.json": JSON.stringify(replies) });
    expect(result.pending?.changes.map(({ description }) => description).slice(0, 3)).toEqual(
      [2, 3, 4].map((count, at) => `Attempt ${at + 1} failed: competitors ${count} (needs ≥ 5).`),
    );
  });
});
