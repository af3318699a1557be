import { Template } from "@huggingface/jinja";
import type { LlamaModel, Token } from "node-llama-cpp";
import type { BackendRequest } from "../backend.js";
import { CHAT_ML } from "./catalog.js";

const SLOT = /@@QUORATE(\d)@@/;
const ROLES = ["system", "user", "assistant", "user"];

export type PromptTokenizer = (request: BackendRequest, opening: string) => Token[];

/**
 * Lays a request out by the model's chat template. The template sees only placeholders, and their contents are
 * tokenized as plain text, so nothing in a document can become a control token or a switch of the template.
 */
export function createPromptTokenizer(model: LlamaModel): PromptTokenizer {
  const template = new Template(model.fileInfo.metadata.tokenizer.chat_template ?? CHAT_ML);
  const frames = { first: renderFrame(template, model, 2), repair: renderFrame(template, model, 4) };
  // llama.cpp reads the reasoning tags as single tokens even in plain text, unless they are split.
  const plain = (text: string): Token[] =>
    text.split(/(?<=<\/?)(?=think>)/).flatMap((piece) => model.tokenize(piece, false, "trimLeadingSpace"));

  return ({ system, user, repair }, opening) => {
    const contents = [system, user, repair?.reply, repair?.complaint];
    const tokens = (repair ? frames.repair : frames.first)
      .flatMap((piece, index) =>
        index % 2 ? plain(contents[Number(piece)] ?? "") : model.tokenize(piece, true, "trimLeadingSpace"),
      )
      .concat(plain(opening));
    const { bos, shouldPrependBosToken } = model.tokens;
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  };
}

/** The template's own text, alternating with the numbers of the messages that go between. */
function renderFrame(template: Template, model: LlamaModel, count: number): string[] {
  const messages = ROLES.slice(0, count).map((role, index) => ({ role, content: `@@QUORATE${index}@@` }));
  const render = (turns: typeof messages): string[] =>
    template
      .render({
        messages: turns,
        add_generation_prompt: true,
        enable_thinking: false,
        bos_token: model.tokens.bosString ?? "",
        eos_token: model.tokens.eosString ?? "",
      })
      .split(SLOT);
  const withoutSystem = (): string[] =>
    render([{ role: "user", content: "@@QUORATE0@@\n\n@@QUORATE1@@" }, ...messages.slice(2)]);
  // Some templates refuse a system message, and some drop it.
  try {
    const frame = render(messages);
    return frame.includes("0") ? frame : withoutSystem();
  } catch {
    return withoutSystem();
  }
}
