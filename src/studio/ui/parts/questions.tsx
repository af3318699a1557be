import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Placement } from "../../../ledger/answers.js";
import type { OpenQuestion } from "../../../report/result.js";
import type { DraftSection } from "../../views.js";
import type { Choices, Choose } from "../choices.js";
import { markdownHtml } from "../markdown.js";
import { Rendered } from "./prose.js";

const KINDS = {
  question: {
    title: "Questions for you",
    hint: "The crew asks instead of inventing. Answer what you can.",
    field: "Your answer",
    /** Answers that have a meaning of their own, by the words on their buttons. */
    quick: { Unknown: "unknown", "Not applicable": "not applicable" },
  },
  proposal: {
    title: "Proposals",
    hint: "These are the crew's suggestions, and are not facts until you accept them.",
    field: "Or your own words",
    quick: { Accept: "accept", Drop: "drop" },
  },
};

interface Props {
  kind: OpenQuestion["kind"];
  questions: OpenQuestion[];
  sections: DraftSection[];
  placements: Placement[];
  choices: Choices;
  choose: Choose;
}

export function Questions({ kind, questions, sections, placements, choices, choose }: Props): VNode | null {
  const own = questions.filter((each) => each.kind === kind);
  if (own.length === 0) return null;
  const { title, hint, field, quick } = KINDS[kind];
  return (
    <section class="questions">
      <h2>{title}</h2>
      <p class="quiet">{hint}</p>
      {own.map(({ id, text, section, passage }) => {
        const places = placements.filter(({ ids }) => ids.includes(id));
        const given = choices.answers[id] ?? "";
        const answer = (value: string): void => {
          choose("answers", id, value);
          // A rewording was of the sentence with the old answer, unless it kept the marker for it.
          for (const key of [id, ...places.map((each) => each.key)])
            if (!choices.wording[key]?.includes(`${text}]`)) choose("wording", key, "");
        };
        return (
          <div key={id} class="question">
            <p class="eyebrow">{sections.find((each) => each.id === section)?.title}</p>
            {passage ? <Rendered html={passageHtml(passage)} /> : <label for={`answer-${id}`}>{text}</label>}
            <div class="row">
              <textarea
                id={`answer-${id}`}
                rows={1}
                aria-label={text}
                value={Object.values(quick).includes(given) ? "" : given}
                placeholder={field}
                onInput={(event) => answer(event.currentTarget.value)}
              />
              {Object.entries(quick).map(([words, value]) => (
                <button
                  key={value}
                  type="button"
                  aria-pressed={given === value}
                  onClick={() => answer(given === value ? "" : value)}
                >
                  {words}
                </button>
              ))}
            </div>
            {given.trim() &&
              places.map((each) => <Sentence key={each.key} placement={each} choices={choices} choose={choose} />)}
          </div>
        );
      })}
    </section>
  );
}

/** How an answer will read, with the means to reword it. */
export function Sentence({
  placement,
  choices,
  choose,
}: { placement: Placement } & Pick<Props, "choices" | "choose">): VNode {
  const { ids, key, text, check } = placement;
  const [opened, setOpened] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.[opened ? "focus" : "blur"](), [opened]);
  const wording = choices.wording[key] ?? "";
  // An accepted proposal is already shown above, and may be a long table.
  const isAsShown = !check && text.length > 200 && ids.every((each) => choices.answers[each] === "accept");
  const reword = (): void => {
    choose("wording", key, text);
    setOpened(true);
  };
  return (
    <div class={check ? "sentence doubtful" : "sentence"}>
      {wording || opened ? (
        <>
          <label>
            Your wording
            <textarea
              ref={field}
              rows={2}
              value={wording}
              onFocus={() => setOpened(true)}
              onBlur={() => setOpened(false)}
              onInput={(event) => choose("wording", key, event.currentTarget.value)}
            />
          </label>
          {/\[[^\]]+:/.test(wording) && <Rendered html={passageHtml(text)} />}
          {wording && check && <p class="warn">{check}</p>}
        </>
      ) : (
        <>
          <p class="row apart">
            <span class="eyebrow">
              {isAsShown ? "It will stand as above" : text ? "It will read" : "It will be taken out"}
            </span>
            <button type="button" class="comment" onClick={reword}>
              Reword
            </button>
          </p>
          {!isAsShown && <Rendered html={passageHtml(text)} />}
          {check && (
            <p class="warn">
              {check} {text && "Reword it, or press Revise to have the writer work it in."}
            </p>
          )}
        </>
      )}
    </div>
  );
}

/** A row alone is no table, so its cells are shown in a line. */
function passageHtml(text: string): string {
  return markdownHtml(
    /^\|.*\|$/.test(text)
      ? text
          .slice(1, -1)
          .split(/(?<!\\)\|/)
          .join(" · ")
          .trim()
      : text,
  );
}
