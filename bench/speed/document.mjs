// A made-up PID of ten sections and 20 KB. Each seed gives other text in every line, so that no cache carries over
// from one run to the next, and the made-up names keep it from compressing much better than real prose.

/** Each section's title, and lines that satisfy the pid crew's measures. NAME stands for a made-up name. */
const OPENINGS = {
  Problem: ["According to our booking records, NAME clinics lose 12% of their appointments to missed visits."],
  Users: ["Receptionists at NAME, who phone every patient on the day before a visit, will use it first."],
  Goals: ["Cut missed visits at NAME from 12% to 6% by June.", "Free 5 hours a week at each NAME desk by August."],
  "Market Evidence": [
    "In interviews with 14 managers at NAME, 11 said that they would pay for reminders that refill freed slots.",
    "Today they use Calendly, NAME or phone calls, and none offers a freed slot to a waiting patient.",
    "In a survey of 240 patients of NAME, 61% said that they had forgotten a visit in the past year.",
  ],
  "Solution and Scope": ["NAME sends a text a day before each visit. Payments are out of scope."],
  Requirements: ["- When a patient replies NO, NAME offers the slot to the next patient within 5 minutes."],
  "Technical Approach and Constraints": [
    "NAME must run on the existing calendar database, and depends on one SMS provider.",
    "The budget for NAME is two engineers for 8 weeks, and the deadline is the end of May.",
  ],
  "Success Metrics": ["Missed visits at NAME fall to 6% by June.", "NAME refills 40% of freed slots by August."],
  Risks: ["- Patients of NAME may ignore texts. Mitigation: a phone call follows after 4 hours."],
  Rollout: ["The pilot of NAME starts in three clinics and widens each month."],
};

const words = (list) => list.trim().split(/\s+/);
const ROLES = words(`receptionist nurse manager dentist physiotherapist pharmacist midwife optician porter accountant
  interpreter driver trainee locum surgeon volunteer radiographer counsellor dietitian secretary auditor technician`);
const VERBS = words(`checks prints updates forwards cancels signs files reviews copies counts moves records compares
  collects confirms explains sorts reopens marks translates posts scans drafts corrects archives assigns`);
const KINDS = words(`overdue handwritten weekly duplicate urgent unsigned regional seasonal printed shared missing
  earliest private recurring postponed shortened bilingual itemised unanswered provisional remaining overnight`);
const THINGS = words(`reminder rota invoice referral booking voicemail prescription letter timetable consent form
  receipt questionnaire calendar complaint ledger checklist handover summary voucher register leaflet estimate`);
const TIMES = words("before after during without alongside despite following until");
const EVENTS = words(`lunch opening closing triage training payroll inspection stocktaking cleaning handover
  vaccination screening maintenance consultation discharge enrolment`);
const SYLLABLES = [..."bcdfghjklmnprstvwz"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));

/** What a line needs around its sentence, where a measure would otherwise ask for more. */
const FORMS = {
  Requirements: (sentence, next) => `- ${sentence()} It takes at most ${2 + next(50)} seconds.`,
  Risks: (sentence) => `- ${sentence()} Mitigation: ${sentence()}`,
};
const paragraph = (sentence) => `${sentence()} ${sentence()} ${sentence()}\n`;
const SECTION_SIZE = 1900;

/** The sections as `{ id, text }`, each with its heading. */
export function pidSections(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  const pick = (list) => list[next(list.length)];
  const name = () => `${pick(SYLLABLES)}${pick(SYLLABLES)}${pick(SYLLABLES)}`.replace(/^./, (c) => c.toUpperCase());
  const sentence = () =>
    `At ${name()} ${name()}, ${name()} the ${pick(ROLES)} ${pick(VERBS)} each ${pick(KINDS)} ${pick(THINGS)} ` +
    `${pick(TIMES)} ${pick(EVENTS)}.`;
  return Object.entries(OPENINGS).map(([title, opening]) => {
    let text = `## ${title}\n\n${opening.map((line) => line.replace("NAME", name)).join("\n\n")}\n`;
    if (!FORMS[title]) text += "\n";
    while (text.length < SECTION_SIZE) text += `${(FORMS[title] ?? paragraph)(sentence, next)}\n`;
    return { id: title.toLowerCase().replaceAll(" ", "-"), text: text.trimEnd() };
  });
}

export function pidText(sections) {
  return `${sections.map((section) => section.text).join("\n\n")}\n`;
}
