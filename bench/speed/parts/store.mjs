import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { contestant } from "../rig.mjs";

export async function measure({ race }) {
  const kilobytes = async (name) => {
    const { cwd } = await race(contestant(name), { runs: 1 });
    const files = readdirSync(cwd).filter((file) => file.startsWith("store.db"));
    return files.reduce((sum, file) => sum + statSync(join(cwd, file)).size, 0) / 1000;
  };
  const [own, bare] = [await kilobytes("quorate"), await kilobytes("langgraph")];
  return [
    {
      name: "Store after 5 iterations, against bare LangGraph",
      figure: `${(own / bare).toFixed(2)} × (${own.toFixed(0)} KB against ${bare.toFixed(0)} KB)`,
      target: "≤ 0.5 ×",
      met: own <= bare / 2,
    },
  ];
}
