import { execFile } from "node:child_process";
import type { AsyncMeasure, Finding } from "quorate";

/** Has `node --check` parse each JavaScript sample. It runs none of them, since a model may have written them. */
const brokenSamples: AsyncMeasure = async ({ text }, _options, { signal }) => {
  const findings: Finding[] = [];
  for (const { 1: code = "", index } of text.matchAll(/^```js\n([\s\S]*?)^```/gm)) {
    const fault = await check(code, signal);
    const line = text.slice(0, index).split("\n").length;
    // The guards keep an author's code as it is, unless a finding permits it to go.
    if (fault) findings.push({ line, message: `Fix this sample. ${fault}`, remove: [code] });
  }
  return { value: findings.length, findings };
};

function check(code: string, signal: AbortSignal): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const child = execFile(process.execPath, ["--check", "--input-type=module"], { signal }, (error, _out, stderr) => {
      const fault = /^SyntaxError.*/m.exec(stderr)?.[0];
      if (error && !fault) reject(error);
      else resolve(fault);
    });
    child.stdin?.on("error", reject).end(code);
  });
}

export default brokenSamples;
