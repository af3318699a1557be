import { expect, test, vi } from "vitest";
import { request, standInHub } from "./stand-in-hub.js";
import { toyModel } from "./toy-model.js";

vi.mock("node:os", async (original) => ({ ...(await original()), totalmem: () => 16e9 }));

test("going back to the page before does not read it again", async () => {
  vi.spyOn(process, "constrainedMemory").mockReturnValue(0);
  const hub = await standInHub(toyModel("HuggingFaceTB/SmolLM2-135M-Instruct", { context: 2048 }));
  const backend = await hub.open("local:SmolLM2-135M-Instruct");
  const reused = [];
  for (const page of "dedeef") {
    const { text, usage } = await backend.complete(request({ user: page.repeat(1100) }));
    expect(text).toBe("Ab. Cd");
    reused.push(usage.cachedTokens > 1100);
  }
  expect(reused).toEqual([false, false, true, true, true, false]);
});
