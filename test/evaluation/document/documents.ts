/** A made-up document that fills every required section. */
export const BODIES = {
  Problem: "Our booking records show that 6 clinics lose 90 appointments a week to late cancellations.",
  Users: "Patients who wait three weeks for a visit, and the receptionists who phone them.",
  Goals: "- Refill 60% of late cancellations by June 2027.\n- Cut calling to 1 hour a week.",
  "Market Evidence":
    "We surveyed 200 patients, and 64% would take a slot at short notice.\n\nCompetitors include Slotwise and Bookwell, which both need an app.",
  Solution: "When a patient cancels, we text the slot to the waiting list.",
  Requirements: "- Patients can leave the list by replying STOP.\n- The first reply must lock the slot.",
  Approach: "A small service uses the existing booking system. The budget is $40,000.",
  "Success Metrics": "- Refilled slots rise from 20% to 60%.\n- Complaints stay under 2 a month.",
  Risks: "- Two patients may claim one slot. Mitigation: a database lock picks one.",
};

/** That document with some bodies changed, added or (null) left out. */
export function pid(changes = {}, heading = (title, _index) => `## ${title}`) {
  const sections = Object.entries({ ...BODIES, ...changes }).filter(([, body]) => body !== null);
  return `# Slot refill\n\n${sections.map(([title, body], index) => `${heading(title, index)}\n\n${body}\n`).join("\n")}`;
}

export function lineOf(text, words) {
  return text.split("\n").findIndex((line) => line.includes(words)) + 1;
}
