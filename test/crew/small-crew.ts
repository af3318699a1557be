import { join } from "node:path";
import { expect } from "vitest";
import { loadCrew } from "../../src/crew/load-crew.js";
import { scratch } from "../support/scratch.js";

export const BASE = `name: notes
inputs:
  product: { required: [draft] }
agents:
  writer:
    prompt: Write about {{product}}.
  critic:
    prompt: Criticise.
measures:
  length: ./length.ts
stages:
  draft:
    agent: writer
    locked: [Legal, Pricing]
    sections:
      summary: { title: Summary }
    metrics:
      clarity:
        target: 70
        weight: 2
        checklist:
          plain: { question: Is it plain?, section: summary }
    gate:
      thresholds:
        length: { min: 10, max: 90 }
    panel:
      reviewers:
        critic: {}
`;

export const LENGTH = "export default (subject: { text: string }) => ({ value: subject.text.length });";

/** Saves `crew.yaml` beside a base crew that it may extend, and gives its path. */
export function crewFile(text: string | Uint8Array, files: Record<string, string | Uint8Array> = {}) {
  return join(scratch({ "base.yaml": BASE, "length.ts": LENGTH, "crew.yaml": text, ...files }), "crew.yaml");
}

export async function refusal(file: string) {
  const error = await loadCrew(file).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: "QuorateError", code: "invalid_crew" });
  return error.message as string;
}
