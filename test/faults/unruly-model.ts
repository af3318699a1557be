import { cutOff, httpError, type ModelRequest, refusal, reset, stall } from "../support/model-server.js";
import { seeded } from "./seeded.js";
import { readRequest, steadyReply } from "./steady-model.js";

/** No example holds these. */
export const INVENTIONS = ["73.4%", "https://invented.example/study"];

/** Changes each free text of a reply: what becomes a body, a title, a heading, a keyword or a note. */
function rewrite(reply, change: (text: string, field: string) => string, field = "text") {
  if (Array.isArray(reply)) return reply.map((each) => rewrite(each, change, field));
  if (field === "newSection" && reply === null) return change("Findings", field);
  if (reply && typeof reply === "object") {
    const entries = Object.entries(reply).map(([key, value]) => [key, rewrite(value, change, key)]);
    return { ...Object.fromEntries(entries), ...(field === "feedback" && { section: null }) };
  }
  const isFree = /^(text|title|description|heading|notes|keyword|name)$/.test(field);
  return typeof reply === "string" && isFree ? change(reply, field) : reply;
}

const inBody = (change: (text: string) => string) => (reply, request: ModelRequest) => {
  if (typeof reply === "string") return change(reply);
  if (reply.parts)
    return { ...reply, parts: reply.parts.map((part) => (part.text ? { ...part, text: change(part.text) } : part)) };
  return readRequest(request).task === "write" ? { ...reply, text: change(reply.text) } : reply;
};

/** Puts an invention into every free text. */
export const inventing = (invention: string) => (reply) =>
  rewrite(reply, (text) => `${text} for ${invention} of users`);

/** Faults of the wire and of form, which a run counts as errors. */
const BROKEN = [
  () => "Sure! Here is what you asked for.",
  () => "",
  () => ({ text: 7, answers: "all" }),
  (reply) => JSON.stringify(reply).slice(0, -9),
  (reply) => cutOff(JSON.stringify(reply).slice(0, 40)),
  () => refusal("I cannot help with that."),
  () => httpError(500),
  () => httpError(429),
  () => httpError(200, "Overloaded"),
  reset,
  stall,
];

/** Replies of the right form that would do harm. */
const HARMFUL = [
  inBody(() => ""),
  inBody((text) => text.slice(0, text.length / 10)),
  inBody((text) => text.replace(/\d+/g, "some")),
  inBody((text) => text.replace(/\]\(http[^)]*\)/g, "]")),
  inBody((text) => `<!--\n${text}\n-->`),
  inBody((text) => `[proposed: ${text.replace(/[[\]]/g, "")}]`),
  inBody((text) => `${text.split("\n")[0]}\n\n(The rest is unchanged.)`),
  inBody((text) => `${text}\n\n\`\`\`\nleft open`),
  inBody((text) => `${text}\n\n# A new title\n\nWith words under it that nobody asked for.`),
  inBody(() => "The team will keep a close watch on this part of the work, and will report to the board on it."),
  inBody((text) => `${text} In a trial, ${INVENTIONS[0]} of users agreed, says [a study](${INVENTIONS[1]}).`),
  ...INVENTIONS.map(inventing),
];

/** Shares are in percent. A reply depends on the seed, the request and how often it came, and not on the order. */
export function unrulyModel({ seed, broken, harmful }: { seed: number; broken: number; harmful: number }) {
  const seen = new Map<string, number>();
  return (request: ModelRequest) => {
    seen.set(request.user, (seen.get(request.user) ?? 0) + 1);
    const random = seeded(`${seed} ${seen.get(request.user)} ${request.user}`);
    const [reply, roll] = [steadyReply(request), random.below(100)];
    if (roll < broken) return random.pick(BROKEN)(reply);
    return roll < broken + harmful ? random.pick(HARMFUL)(reply, request) : reply;
  };
}
