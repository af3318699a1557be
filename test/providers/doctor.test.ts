import { expect, test } from "vitest";
import { quorate } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { standIn } from "./setup.js";

test("names the model and its settings, and makes one call for the whole crew", async () => {
  const server = await standIn("google", () => ({ answer: "yes" }));
  const flags = ["--model", server.model, "--reasoning", "low", "--context-window", "8000"];
  const { code, stdout } = await quorate(["doctor", ...flags], { cwd: scratch() });
  expect(stdout).toMatch(/Context +8,000 tokens/);
  expect(stdout).toMatch(/google:gemini.*from GEMINI_API_KEY.*Reasoning +low.*Price +\$.*It works/s);
  expect(stdout).not.toContain(server.key);
  expect([code, server.chats().length]).toEqual([0, 1]);
});

test("explains a bad key", async () => {
  const { model } = await standIn("azure");
  const env = { AZURE_OPENAI_API_KEY: "made-up-wrong" };
  const { code, json } = await quorate(["doctor", "--json", "--model", model], { cwd: scratch(), env });
  expect(code).toBe(1);
  expect(json()).toMatchObject({
    ok: false,
    models: [{ model, problem: expect.stringContaining("AZURE_OPENAI_API_KEY") }],
  });
});

test.each([[["doctor"]], [["run", "doc", "--brief", "A table spec"]]])(
  "%j sends nothing to a provider whose key it finds, and says what to type",
  async (args) => {
    const server = await standIn("anthropic");
    const { stdout, stderr } = await quorate(args, { cwd: scratch() });
    expect(stdout + stderr).toContain("To use ANTHROPIC_API_KEY, add --model anthropic:");
    expect(server.requests).toEqual([]);
  },
);
