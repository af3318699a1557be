import type { Script } from "../../src/testing/script.js";

/** A made-up initiative. */
export const IDEA = `# Appointment reminders

## Problem

Clinics lose 12% of their appointments to no-shows, and reception staff phone every patient by hand.

## Users

Reception staff at small dental clinics, who handle bookings between other tasks.
`;

/** A crew that scores one question, and stops or accepts after one iteration. */
export const CREW = `name: notes
agents:
  writer: { prompt: You write notes. }
  critic: { prompt: You review notes. }
stages:
  draft:
    agent: writer
    metrics:
      clarity:
        target: 100
        checklist:
          plain: { question: Is it plain? }
    panel:
      objections: 1
      reviewers: { critic: {} }
    maxIterations: 1
    exits:
      quality_threshold: { action: accept }
`;

export const ADDED = "Staff can also print the list for the day.";

/** For CREW: the critic asks for one change to "Users", and is content with it only if `content`. */
export function notesScript(content: boolean, more: Script = {}): Script {
  return {
    write: ({ current }) => ({ text: `${current.trim()}\n\n${ADDED}`, description: "Added printing." }),
    review: ({ document }) =>
      document.includes(ADDED)
        ? { yes: content, vote: content ? "complete" : "continue", objections: ["Nobody asked for it."] }
        : { feedback: [{ section: "users", text: "Say what staff can print." }] },
    ...more,
  };
}

/** For the doc crew: a draft of two sections, and then a sentence for each feature that a person asks for. */
export const DOC_SCRIPT: Script = {
  outline: {
    title: "Data table",
    outline: [
      { heading: "Purpose", notes: "Why it exists." },
      { heading: "Behaviour", notes: "What it does." },
    ],
  },
  place: { section: "behaviour" },
  write: ({ current, section, feedback, prompt }) => {
    const task = prompt.slice(prompt.lastIndexOf("\nAgent: "));
    const features = ["sorting", "filtering", "paging"].filter(
      (each) => task.includes(each) && !current.includes(each),
    );
    if (!current.trim() || feedback.length === 0)
      return `The table shows rows of records, as its ${section?.slice(-7)} requires.`;
    return {
      text: [current.trim(), ...features.map((each) => `It supports ${each} on every column.`)].join("\n\n"),
      description: `Added ${features.join(" and ")}.`,
      rationale: "The reviewer asked for it.",
    };
  },
  review: { reason: "It reads well." },
};
