import { join } from "node:path";
import { installCrewAi, installNodePeers } from "../install.mjs";
import { contestant, inSpeed, median } from "../rig.mjs";
import { CALLS } from "../workload.mjs";

export async function measure({ race, folder }, { short }) {
  const node = [installNodePeers(), "--import", inSpeed("contestants/own-sqlite.mjs")];
  const crewAi = [installCrewAi(), inSpeed("contestants/crewai_flow.py")];
  /** The first half of the runs is the warm-up. Python compiles nothing as it warms, so it needs fewer. */
  const perCall = async (command, most) => {
    const runs = short ? 2 : most;
    const { ms, version } = await race(command, { runs, env: { CREWAI_STORAGE_DIR: join(folder, "crewai") } });
    return { ms: median(ms.slice(runs / 2)) / CALLS, version };
  };
  const own = await perCall(contestant("quorate", node), 24);
  const row = (name, peer, most) => ({
    name: `Overhead per call, against ${name}`,
    figure: `${(own.ms / peer.ms).toFixed(2)} × (${own.ms.toFixed(1)} ms against ${peer.ms.toFixed(1)} ms)`,
    target: `≤ ${most} ×`,
    met: own.ms <= most * peer.ms,
  });
  const langGraph = await perCall(contestant("langgraph", node), 24);
  const mastra = await perCall(contestant("mastra", node), 24);
  const python = await perCall(crewAi, 8);
  return [
    row(`Mastra (Node ${mastra.version})`, mastra, 0.5),
    row(`CrewAI ${python.version}`, python, 0.5),
    row(`bare LangGraph (Node ${langGraph.version})`, langGraph, 2),
  ];
}
