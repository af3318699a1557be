import type { Measure } from "quorate";

const TICKET = /\b[A-Z]{2,10}-\d{1,8}\b/g;
const SECTIONS: Record<string, string> = { fix: "fixed", breaking: "upgrading" };

/** The share of the listed changes whose ticket the notes name. The option `skip` lists kinds that need no entry. */
const changesCovered: Measure = ({ text, sources, required }, { skip }) => {
  const list = sources.find(({ kind, name }) => kind === "file" && name === "changes")?.text ?? "";
  const changes = [...list.matchAll(/^([A-Z]{2,10}-\d{1,8}) (\w{1,20}): (.+)$/gm)]
    .map(([, ticket = "", kind = "", summary = ""]) => ({ ticket, kind, summary }))
    .filter(({ kind }) => !(Array.isArray(skip) && skip.includes(kind)));
  if (changes.length === 0) return { value: null };

  const named = new Set(text.match(TICKET));
  const missing = changes.filter(({ ticket }) => !named.has(ticket));
  const findings = missing.map(({ ticket, kind, summary }) => {
    const home = required.find(({ key }) => key === (SECTIONS[kind] ?? "new"));
    const section = home && (home.sections[0] ?? `new:${home.title}`);
    return { line: 1, section, message: `${ticket} is missing: ${summary}` };
  });
  return { value: 100 * (1 - missing.length / changes.length), findings };
};

export default changesCovered;
