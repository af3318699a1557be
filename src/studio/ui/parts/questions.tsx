import type { VNode } from "preact";
import type { OpenQuestion } from "../../../report/result.js";
import type { DraftSection } from "../../views.js";
import type { Choose } from "../choices.js";
import { markdownHtml } from "../markdown.js";
import { Rendered } from "./prose.js";

/** Answers that have a meaning of their own, by the words on their buttons. */
const QUICK = {
  question: { Unknown: "unknown", "Not applicable": "not applicable" },
  proposal: { Accept: "accept", Drop: "drop" },
};

interface Props {
  questions: OpenQuestion[];
  sections: DraftSection[];
  answers: Record<string, string>;
  choose: Choose;
}

export function Questions({ questions, sections, answers, choose }: Props): VNode | null {
  if (questions.length === 0) return null;
  return (
    <section class="questions">
      <h2>Questions for you</h2>
      <p class="quiet">The crew asks instead of inventing. Any that you leave empty stay open.</p>
      {questions.map(({ id, kind, text, section, passage }) => {
        const where = sections.find((each) => each.id === section)?.title;
        return (
          <div key={id} class="question">
            <p class="eyebrow">
              {kind}
              {where && ` · ${where}`}
            </p>
            <label for={`answer-${id}`}>{text}</label>
            {passage && <Rendered html={markdownHtml(passage)} />}
            <div class="row">
              <textarea
                id={`answer-${id}`}
                rows={1}
                value={answers[id] ?? ""}
                placeholder={kind === "proposal" ? "Your own wording" : "Your answer"}
                onInput={(event) => choose("answers", id, event.currentTarget.value)}
              />
              {Object.entries(QUICK[kind]).map(([words, answer]) => (
                <button
                  key={answer}
                  type="button"
                  aria-pressed={answers[id] === answer}
                  onClick={() => choose("answers", id, answers[id] === answer ? "" : answer)}
                >
                  {words}
                </button>
              ))}
            </div>
          </div>
        );
      })}
    </section>
  );
}
