import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/document/read-document.js";
import { exportText } from "../../src/export/index.js";
import { KEYWORD, PASSING, resultPage } from "../seo/pipeline.js";
import { FULL_PID } from "../support/documents.js";
import { freshDatabase, hasPostgres } from "../support/postgres.js";
import { chromiumPath } from "./chromium.js";
import { openStudio } from "./studio.js";
import { useBrowser } from "./visit.js";

const ADDITION =
  "If it slips, the launch moves to [open question: What is the fallback date?] and clinics are told. Staff rate it at least [proposed: 4 of 5] in the yearly survey. A pilot runs for [proposed: six weeks].";
const PID_SCRIPT = {
  analyse: { questions: [{ for: "users", text: "Who signs it off?" }] },
  review: ({ count }) => (count === 0 ? { feedback: [{ section: "goals", text: "Say more." }] } : { vote: "complete" }),
  place: { section: "goals" },
  write: ({ section, current }) =>
    section === "goals" && !current.includes("slips") ? `${current}\n\n${ADDITION}` : current,
};
const CONTENT = { review: { yes: true, vote: "complete" }, write: ({ current }) => current };

describe.skipIf(!chromiumPath)("finishing a job in the studio", { timeout: 300_000 }, () => {
  const visit = useBrowser();
  const downloaded = async (page, name) => {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name, exact: true }).click(),
    ]);
    return download;
  };

  test.for(["SQLite", "PostgreSQL"])("a Word file, from upload to download, on %s", async (database, { skip }) => {
    if (database === "PostgreSQL" && !hasPostgres) skip();
    const where = database === "SQLite" ? {} : { store: await freshDatabase() };
    const { url, folder } = await openStudio(PID_SCRIPT, {}, where);
    const { page, errors, button, reaches } = await visit(`${url}#/new`, {
      permissions: ["clipboard-read", "clipboard-write"],
    });
    const file = { name: "plan.docx", mimeType: "application/zip", buffer: (await exportText(FULL_PID, "docx")).bytes };
    await page.getByLabel("Or upload one").setInputFiles(file);
    await page.getByLabel("Sources").setInputFiles({ ...file, name: "wrong.bin" });
    await button("Remove wrong.bin").click();
    await button("Start").click();
    await page.getByRole("link", { name: "See the questions" }).click();
    await button("Start writing").waitFor();
    expect(await button("Approve").count()).toBe(0);
    await button("Start writing").click();
    await page.getByRole("link", { name: "Review the draft" }).click();

    const field = (words) => page.locator(".question", { has: page.getByRole("textbox", { name: words }) });
    await field("fallback date").getByRole("textbox").fill("March 2028");
    await field("fallback date").getByText("moves to March 2028 and clinics").waitFor();
    await button("Drop", field("4 of 5")).click();
    await button("Accept", field("six weeks")).click();
    await button("Reword", field("six weeks")).click();
    await page.getByLabel("Your wording").fill("We pilot it for six weeks.");
    await field("Who signs").getByRole("textbox").fill("The practice manager signs it off.");
    await button("Approve").click();
    await reaches("Accepted");

    const expected = "If it slips, the launch moves to March 2028 and clinics are told. We pilot it for six weeks.";
    const output = readFileSync(join(folder, "plan.refined.md"), "utf8");
    expect(output).toContain(`\n\n${expected}\n`);
    expect(output).toContain("The practice manager signs it off.");
    await page.getByRole("link", { name: "Read and download" }).click();
    await button("Copy").click();
    await page.getByText("Copied.").waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(expected);
    for (const name of ["Markdown", "HTML", "Word, clean"]) {
      const download = await downloaded(page, name);
      const path = join(folder, `got-${download.suggestedFilename()}`);
      await download.saveAs(path);
      expect(Object.values((await readDocument(path)).artifact.files)[0]).toContain(expected);
    }

    await page.getByLabel("Go on from a file").setInputFiles({
      name: "a.md",
      mimeType: "text/plain",
      buffer: Buffer.from(output.replace("We pilot", "We try")),
    });
    await button("Go on from this file").click();
    await page.getByRole("link", { name: "Review the draft" }).waitFor();
    expect(readFileSync(join(folder, "plan.refined.md"), "utf8")).toContain("We try it for six weeks.");
    expect(errors).toEqual([]);
  });

  test("a pasted draft and typed answers outlast the tab and the studio", async () => {
    const first = await openStudio(PID_SCRIPT);
    const { runId } = await first.runElsewhere(FULL_PID, { pause: true });
    const { page } = await visit(`${first.url}#/new`);
    const type = async (name, text) => {
      await Promise.all([
        page.waitForResponse((reply) => reply.request().postData()?.includes(text)),
        page.getByRole("textbox", { name }).fill(text),
      ]);
    };
    await type("Paste a document", "My draft");
    await page.goto(`${first.url}#/runs/${runId}/review`);
    await type("Who signs it off?", "The board");
    first.command.child.kill("SIGINT");
    await first.command.done;

    const { url } = await openStudio(PID_SCRIPT, {}, { folder: first.folder });
    const again = (await visit(`${url}#/new`)).page;
    expect(await again.getByLabel("Paste a document").inputValue()).toBe("My draft");
    await again.goto(`${url}#/runs/${runId}/review`);
    expect(await again.getByRole("textbox", { name: "Who signs it off?" }).inputValue()).toBe("The board");
  });

  test("a budget raised to “1,000k” holds at the next decision, whatever the studio's own", async () => {
    const { url } = await openStudio(PID_SCRIPT, {}, { flags: ["--max-tokens", "10"] });
    const { page, button, reaches } = await visit(`${url}#/new`);
    await page.getByLabel("Paste a document").fill(FULL_PID);
    await button("Start").click();
    await reaches("Stopped");
    await page.getByLabel("Tokens in all").fill("1,000k");
    await button("Resume").click();
    await page.getByRole("link", { name: "See the questions" }).click();
    await button("Start writing").click();
    await reaches("Waiting");
    await page.getByRole("link", { name: "Review the draft" }).click();
    await page.getByRole("textbox", { name: "fallback date" }).waitFor();
  });

  const fill = {
    async seo(page) {
      await page.getByRole("textbox", { name: "Keyword" }).fill(KEYWORD);
      const buffer = Buffer.from(JSON.stringify(resultPage(KEYWORD, 10)));
      await page.getByLabel(/^Search results/).setInputFiles({ name: "serp.json", mimeType: "text/plain", buffer });
    },
    plan: (page) => page.getByLabel("Or upload one").setInputFiles("examples/plan/plan.md"),
    skill: (page) => page.getByLabel("Or upload a folder").setInputFiles("examples/skill/release-notes"),
  };

  test.each(Object.keys(fill))("%s asks before it writes, and ends with a review", async (crew) => {
    const { url, folder, model, api } = await openStudio(crew === "seo" ? PASSING : CONTENT);
    const { page, errors, button, reaches } = await visit(`${url}#/new`);
    await page.getByRole("radio", { name: new RegExp(`^${crew} `) }).check();
    await fill[crew](page);
    await page.getByLabel("Also ask me").check();
    await button("Start").click();
    await reaches("Waiting");
    expect(model.calls.filter(({ task }) => task === "write")).toEqual([]);
    const address = new URL(page.url()).hash.slice(1);
    let run = await api(address);
    while (run.status === "waiting") {
      const { id, reason } = run.pending;
      await page.getByRole("link", { name: /Review the draft|See the questions/ }).click();
      await button(reason === "questions" ? "Start writing" : "Approve").click();
      await expect
        .poll(
          async () => {
            run = await api(address);
            return run.status !== "running" && run.pending?.id !== id;
          },
          { timeout: 90_000, interval: 100 },
        )
        .toBe(true);
      await page.waitForURL((at) => at.hash === `#${address}`);
      await page.reload();
    }
    expect(run).toMatchObject({ status: "accepted", exitReason: "approved" });
    await page.getByRole("link", { name: "Read and download" }).click();
    for (const name of run.files) await page.getByRole("link", { name, exact: true }).waitFor();
    const output = join(folder, run.output);
    if (crew === "skill")
      expect(readdirSync(output, { recursive: true }).sort()).toEqual(
        readdirSync("examples/skill/release-notes", { recursive: true }).sort(),
      );
    else expect(readFileSync(output, "utf8")).toMatch(crew === "seo" ? /We brew loose green tea/ : /Task 1/);
    if (crew === "seo") expect(run.files.join()).toMatch(/\.keywords\.md.*\.brief\.md/);
    expect(errors).toEqual([]);
  });
});
