import { afterAll, beforeAll, onTestFinished } from "vitest";
import { launchChromium } from "./chromium.js";

/** Keeps a browser for the suite, and gives the means to open a page in it. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  return async function visit(url, options = {}) {
    const page = await browser.newPage(options);
    onTestFinished(async ({ task }) => {
      if (task.result?.state === "fail") process.stderr.write(`${await page.locator("main").innerText()}\n`);
      await page.close();
    });
    page.setDefaultTimeout(90_000);
    const [errors, requests] = [[], []];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(url);
    const button = (name, within = page) => within.getByRole("button", { name, exact: true });
    const reaches = (status) => page.getByRole("status").getByText(status).waitFor();
    return { page, errors, requests, button, reaches };
  };
}
