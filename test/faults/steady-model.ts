// A stand-in that can answer any crew. Its reply depends on the request alone, so every run on it is the same run.
import type { ModelRequest } from "../support/serve-model.js";

const MENDED = "This part now says who does the work.";
const INTENTS = ["informational", "commercial", "transactional", "navigational"];
const FUNNEL = ["awareness", "consideration", "decision"];
const KINDS = "jar filter grind ratio roast bean milk ice shop kit bag cup tap keg sale app gift box lid pot".split(
  " ",
);
const WAYS = ["how to", "best", "buy", "official"];

const tagged = (text: string, tag: string) => new RegExp(`^<${tag}>\\n([^]*?)\\n</${tag}>`, "m").exec(text)?.[1] ?? "";

/** What a request is about. */
export function readRequest({ user }: Pick<ModelRequest, "user">) {
  const tail = user.slice(user.lastIndexOf("\nAgent: ") + 1);
  const [, agent = "", task = "", section = ""] =
    /Agent: (\S+)\n[\s\S]*?\nTask: (\S+)(?:\nSection: (.+))?/.exec(tail) ?? [];
  const asked = tagged(user, "feedback").includes("from the author");
  const feedback = [...tagged(user, "feedback").matchAll(/^- (f\d+) \(/gm)].map(([, id]) => id);
  return {
    agent,
    task,
    section,
    tail,
    asked,
    feedback,
    current: tagged(tail, "data"),
    document: tagged(user, "document"),
  };
}

/** The plainest value that a JSON schema allows. `text` gives each string, by the name of its field. */
export function instanceOf(schema, text: (field: string) => string, field = "") {
  if (schema.anyOf) return schema.anyOf.some(({ type }) => type === "null") ? null : instanceOf(schema.anyOf[0], text);
  if (Array.isArray(schema.type) && schema.type.includes("null")) return null;
  if (schema.enum) return schema.enum[0];
  if (schema.type === "array") return field === "outline" ? [instanceOf(schema.items, text)] : [];
  if (schema.type === "object") {
    return Object.fromEntries(
      Object.entries(schema.properties).map(([key, each]) => [key, instanceOf(each, text, key)]),
    );
  }
  return { string: text(field), boolean: false }[schema.type] ?? 0;
}

const idsOf = (list, field: string) => list.items.properties[field].enum.filter((id) => id !== "none");

/** About this many short words on the keyword of the examples, with a new subject in each sentence. */
function prose(words: number, seed: string) {
  const sentences = Array.from({ length: Math.max(2, Math.round(words / 10)) }, (_, index) => {
    const kind = (step: number) => KINDS[(seed.length + seed.charCodeAt(0) + index * step) % KINDS.length];
    return index === 0
      ? "You can make cold brew coffee in a big jar."
      : `We keep the ${kind(1)} next to the ${kind(3)} all day.`;
  });
  return sentences.join(" ");
}

function firstDraft(tail: string) {
  const given = JSON.parse(/lengths: (\{.*\})/.exec(tail)?.[1] ?? "{}");
  const { title = "Cold brew coffee at home", outline = [{ heading: "Steps" }] } = given;
  const front = tail.includes("front matter has")
    ? "---\nname: cold-brew\ndescription: Use when brewing.\n---\n\n"
    : "";
  return `${front}# ${title}\n${outline.map(({ heading, words = 30 }) => `\n## ${heading}\n\n${prose(words, heading)}\n`).join("")}`;
}

const TASKS = {
  write: ({ current, section, tail }) => {
    const words = Number(/Aim for (\d+) words/.exec(tail)?.[1] ?? 30);
    const isProse = section !== "front-matter" && !/^file:(?!.*\.md$)/.test(section);
    const kept = !isProse || current.includes(MENDED);
    return {
      text: kept ? current : current ? `${current}\n\n${MENDED}` : prose(words, section.slice(-6)),
      addresses: [...tail.matchAll(/^- (f\d+) \(/gm)].map(([, id]) => id),
    };
  },
  revise: ({ document, tail, asked }) => {
    const feedback = Array.from({ length: 60 }, (_, index) => `f${index + 1}`);
    const account = { change: "Said who does the work.", reason: "As asked.", feedback };
    const blocks = [...document.matchAll(/^@@ (b\d+).*\n([\s\S]*?)(?=\n\n@@ |(?![\s\S]))/gm)].map(([, id, text]) => ({
      id,
      text,
    }));
    if (blocks.length === 0) return { parts: [{ text: firstDraft(tail), replaces: "", ...account }] };
    const last = blocks.findLast(({ text }) => /^[A-Z][^|]*\.$/.test(text)) ?? blocks[0];
    if (document.includes(MENDED) && !asked) return { parts: [{ keep: `b1-b${blocks.length}` }] };
    return {
      parts: blocks.map(({ id, text }) =>
        id === last.id ? { text: `${text}\n\n${MENDED}`, replaces: id, ...account } : { keep: id },
      ),
    };
  },
  // It asks for one change, and is content once it sees it.
  review: ({ document, feedback }, { answers }) => {
    const content = document.includes(MENDED);
    const body = document.replace(/^@@ front-matter\n---[\s\S]*?\n---/, "");
    const [, section = null, quote = ""] = /^@@ (\S+)\n(?:(?!@@ ).*\n)*?([A-Z][^[\n]{20,100})/m.exec(body) ?? [];
    const request = { newSection: null, quote: null, priority: "should", remove: false, needsAnswer: false };
    const isSelfCheck = idsOf(answers, "item").length > 0 && feedback.length === 0;
    return {
      answers: idsOf(answers, "item").map((item, index) => ({
        item,
        quote,
        answer: content || (isSelfCheck && index % 4 > 0) ? "yes" : "no",
      })),
      rulings: feedback.map((id) => ({
        feedback: id,
        addressed: content ? "yes" : "no",
        section: null,
      })),
      feedback: content ? [] : [{ ...request, section, text: "Say who does the work." }],
      vote: content ? "complete" : "continue",
    };
  },
  place: ({ document, feedback: ids }) => ({
    places: ids.map((feedback) => ({
      feedback,
      sections: [...document.matchAll(/^@@ (\S+)/gm)].map(([, id]) => id).slice(-1),
      newSection: null,
      newFile: null,
    })),
  }),
  "research-keywords": () => ({
    clusters: INTENTS.map((intent, index) => ({
      name: `${intent} searches`,
      keywords: KINDS.map((kind) => ({
        keyword: `${WAYS[index]} cold brew ${kind}`,
        intent,
        funnel: FUNNEL[index % 3],
      })),
    })),
  }),
  "plan-article": () => ({
    outline: ["What you need", "How to brew it", "When to skip it"].map((heading) => ({ heading, notes: "Be brief." })),
  }),
};

const TEXTS = {
  "list-keywords": ({ tail }) => KINDS.map((kind) => `${WAYS[tail.length % 4]} cold brew ${kind}`).join("\n"),
  "article-headings": () => "What you need\nHow to brew it\nWhen to skip it",
  rewrite: ({ current }) => current,
  draft: ({ tail }) => prose(60, tail.slice(-6)),
};

export function steadyReply(request: Pick<ModelRequest, "user" | "schema">) {
  const call = readRequest(request);
  if (!request.schema) return TEXTS[call.task]?.(call) ?? MENDED;
  const plain = instanceOf(request.schema, (field) => (field === "name" ? "cold-brew" : "Cold brew coffee at home"));
  return { ...plain, ...TASKS[call.task]?.(call, request.schema.properties) };
}
