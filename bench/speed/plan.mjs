/**
 * The peers' instructions, taken from a run of Quorate so that their prompts have the same sizes. A peer keeps the
 * document in its own state, and puts one of these after it. `rounds[0]` reviews the input.
 */
export function planOf(transcript) {
  const after = ({ user }) => user.slice(user.indexOf("</document>") + "</document>".length);
  const [analysis, ...rest] = transcript;
  const rounds = [{ write: {}, review: {} }];
  for (const call of rest) {
    if (call.task === "write" && Object.keys(rounds.at(-1).review).length > 0) rounds.push({ write: {}, review: {} });
    rounds.at(-1)[call.task][call.section ?? call.agent] = after(call);
  }
  return { system: analysis.system, analyse: after(analysis), rounds };
}
