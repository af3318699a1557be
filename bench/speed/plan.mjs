/**
 * The peers' instructions, taken from a run of Quorate so that their prompts have the same sizes. A peer keeps the
 * document in its own state, and puts one of these after it. `rounds[0]` reviews the input.
 */
export function planOf(transcript) {
  const after = ({ user }) => user.replace(/<document>.*?<\/document>/s, "");
  const [analysis, ...rest] = transcript;
  const rounds = [{ review: {} }];
  for (const call of rest) {
    if (call.task === "revise") rounds.push({ review: {} });
    if (call.task === "review") rounds.at(-1).review[call.agent] = after(call);
    else rounds.at(-1)[call.task] = after(call);
  }
  return { system: analysis.system, analyse: after(analysis), rounds };
}
