import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { getRun, listRuns } from "../../src/report/inspect.js";
import { quorate } from "../support/cli.js";
import { PID_WITHOUT_MARKET } from "../support/documents.js";
import { chromiumPath } from "./chromium.js";
import { ADDED, openStudio, QUESTION, waitingScript } from "./studio.js";
import { useBrowser } from "./visit.js";

if (!chromiumPath) {
  process.stderr.write("Skipped the studio's browser tests: no Chromium is on PATH or in QUORATE_TEST_CHROMIUM.\n");
}

describe.skipIf(!chromiumPath)("the studio in Chromium", { timeout: 300_000 }, () => {
  const visit = useBrowser();

  test("by keyboard alone: reject one change, answer the question, approve", async () => {
    const { url, folder, runElsewhere } = await openStudio(waitingScript());
    const { page, errors, button, reaches } = await visit(url);
    const tabTo = async (target) => {
      await target.waitFor();
      for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
        expect(presses).toBeLessThan(60);
        await page.keyboard.press("Tab");
      }
    };
    await page.getByText("No runs yet").waitFor();
    await runElsewhere();
    await tabTo(page.getByRole("link", { name: /Slot Saver.*Waiting/ }));
    await page.keyboard.press("Enter");

    const users = page.getByRole("article", { name: "Change to Users" });
    expect(await users.locator("ins").textContent()).toBe(ADDED.users);
    expect(await users.textContent()).toMatch(/A reader would ask.*Say more about the users/);
    await tabTo(page.getByLabel(QUESTION));
    await page.keyboard.type("Eleven clinic managers.");
    await tabTo(button("Reject", users));
    await page.keyboard.press("Space");
    await tabTo(button("Approve"));
    await page.keyboard.press("Enter");
    await reaches("Accepted");

    const output = readFileSync(join(folder, "out.md"), "utf8");
    expect(output).toContain(ADDED.problem);
    expect(output).toContain("on the day before a visit.\n\n## Goals");
    expect(output).toContain("Eleven clinic managers.");
    expect(output).not.toContain("open question");
    expect(errors).toEqual([]);
  });

  test("start from pasted text, get past an edited output, revise a section, then fork from the timeline", async () => {
    const { url, folder, store, model } = await openStudio(waitingScript());
    const { page, errors, button, reaches } = await visit(`${url}#/new`);
    await page.getByLabel("Paste a document").fill(PID_WITHOUT_MARKET);
    await button("Start").click();
    await reaches("Waiting");
    await page.getByRole("img", { name: "The graph, now at: Your decision" }).waitFor();
    await page.getByRole("img", { name: /^Completeness, iteration 0: [\d.]+, iteration 1: [\d.]+/ }).waitFor();

    await page.getByRole("link", { name: "Review the draft" }).click();
    await button("Comment on Risks").click();
    await page.getByLabel("Your comment on Risks").fill("Name an owner.");
    appendFileSync(join(folder, "slot-saver.refined.md"), "My own line.\n");
    await button("Revise").click();
    await button("Set my file aside as a copy").click();
    await page.getByText("Gate attempts").waitFor();
    const [{ runId }] = await listRuns({ store });
    await expect.poll(async () => (await getRun(runId, { store })).status, { timeout: 90_000 }).not.toBe("running");
    expect(model.calls.find((call) => call.section === "risks").prompt).toContain("Name an owner.");
    expect(readFileSync(join(folder, "slot-saver.refined.md.bak"), "utf8")).toContain("My own line.");

    const [original, calls] = [await getRun(runId, { store }), model.calls.length];
    await page.getByRole("link", { name: "Timeline" }).click();
    const vote = page.getByRole("link", { name: /^Vote.*iteration 1/ });
    expect(await vote.innerText()).toMatch(/· score \d/);
    await page
      .getByRole("link", { name: /iteration 1 .*by code alone \d/ })
      .first()
      .waitFor();
    const step = (await vote.getAttribute("href")).split("/").at(-1);
    await vote.click();
    await page.locator(".eyebrow", { hasText: `Step ${step} ·` }).waitFor();
    await button("Fork from here").click();
    await page.getByText(`Forked from ${runId}`).waitFor();
    await reaches("Waiting");
    const fork = (await listRuns({ store })).find((run) => run.runId !== runId);
    expect(fork).toMatchObject({ iterations: 1, text: expect.stringContaining(ADDED.users) });
    expect(await getRun(runId, { store })).toEqual(original);
    expect(model.calls).toHaveLength(calls);
    expect(errors).toEqual([]);
  });

  test("markup from a document or a model is text, in the studio and in the report", async () => {
    const markup = "<script>window.ran=true</script><img src=x onerror=window.ran=true>";
    const { url, origin, folder, store, model, runElsewhere } = await openStudio(waitingScript(markup));
    const links = `[go](javascript:window.ran=true) ![pixel](${model.url}/pixel.png "a\\"onload=\\"x")`;
    // A title loses its tags, but not one that is left open.
    const title = "Saver <img src=x onerror=window.ran=true";
    const text = PID_WITHOUT_MARKET.replace("Slot Saver", title).replace("Receptionists", `${links} ${markup} Staff`);
    const { runId } = await runElsewhere(text);
    // Without the policy, so that it is the escaping that is tested.
    const { page, requests } = await visit(url, { bypassCSP: true });
    const report = await quorate(["report", runId, "--format", "html", "--store", store], { cwd: folder });
    writeFileSync(join(folder, "report.html"), report.stdout);
    const reportUrl = pathToFileURL(join(folder, "report.html")).href;
    const places = [
      [url, "Inbox"],
      [`${url}#/runs/${runId}`, `It reads well. ${markup}`],
      [`${url}#/runs/${runId}/review`, `Image: pixel ${markup}`],
      [`${url}#/runs/${runId}/timeline/0`, "Fork from here"],
      [`${url}#/runs/${runId}/document`, `Image: pixel ${markup}`],
      [reportUrl, `Image: pixel ${markup}`],
    ];
    for (const [address, shown] of places) {
      await page.goto(address);
      await page.locator("main").getByText(shown).first().waitFor();
      expect(await page.locator("main").innerText()).toContain(title);
      expect(await page.locator("body :is(script, img, [onerror], [onload], [href^=javascript])").count()).toBe(0);
      expect(await page.evaluate(() => "ran" in window)).toBe(false);
    }
    expect(requests.filter((each) => !each.startsWith(`${origin}/`))).toEqual([reportUrl]);
    expect(report.stdout).not.toContain("<script");
    expect(await page.getByRole("img", { name: /^Clarity, iteration 0/ }).count()).toBe(1);
    expect(await page.locator("main").innerText()).toMatch(/3 of 3 voted done[\s\S]*A reader would ask/);
  });
});
