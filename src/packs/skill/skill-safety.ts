import type { Finding, Measure, Subject } from "../../crew/crew.js";
import type { Line } from "../../document/lines.js";

const KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----|\b(?:AKIA[A-Z0-9]{16}|gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\w{30,255}|sk-[\w-]{20,255}|[sr]k_live_\w{16,255}|xox[abprs]-[\w-]{10,255}|AIza[\w-]{35})/g;
const ASSIGNED =
  /(?:(?:api[_-]?key|secret(?:[_-](?:access[_-])?key)?|token|password|passwd)["']? {0,3}[:=] {0,3}["']?|Bearer )([\w+/=!@#%-]{12,255})(?![\w(.[])|:\/\/[\w.-]{1,64}:([^\s@/$<{]{6,128})@/gi;
/** A word, a count, the alphabet or one repeated character, which no generated key holds. */
const STAND_IN =
  /example|your|xxxx|placeholder|change[_-]?me|replace|insert|paste|goes[_-]?here|dummy|sample|redacted|fake|123456|abcdefg|abc123|(.)\1{7}/i;
/** A key's prefix, or a word that stands for a key, perhaps numbered. */
const BLANK_WORD =
  /^(?:sk|rk|xox[abprs]|gh[pousr]|proj|ant|live|my|the|test|demo|dev|api|access|auth|bot|key|token|secret|password|pass|value|here|v){1,4}\d{0,5}$/i;
const COUNTS = "01234567890 abcdefghijklmnopqrstuvwxyz";
const KEY_BODY = /[A-Za-z\d+/]{20}/;

const HAZARDS: { pattern: RegExp; message: string }[] = [
  {
    pattern:
      /\b(?:curl|wget|iwr|irm|Invoke-WebRequest)\b[^|]{1,300}\| {0,3}(?:sudo (?:-\w{1,5} ){0,3})?(?:\/[\w/]{1,20}\/)?(?:(?:ba|z|da)?sh\b|iex\b|(?:python3?|node|perl|ruby)(?: -)? {0,3}(?:$|[`;&]))|\b(?:(?:ba|z)?sh|eval|source) (?:-c )?["']?[$<]\((?:curl|wget)\b/i,
    message: "A download is piped into a shell. Save it, check its checksum, and only then run it.",
  },
  {
    pattern:
      /\brm (?=(?:-[\w-]{1,20} ){0,4}-(?:[a-z]{0,5}r|-recursive))(?:-[\w-]{1,20} ){1,5}["']?(?:\/(?:etc|usr|var|home)?|~|\.{1,2}|\*|\$\w{1,40}|\$\{\w{1,40}\})["']?\/?\*?["']?(?=$|[\s`;&|)])|\bmkfs\b|\bdd [^|;]{0,100}of=\/dev\/(?!null)|\bchmod (?:-R )?0?777\b|\bgit (?:push [^|;]{0,80}?(?<= )(?:--force(?!-)|-f\b)|push (?:--force(?!-)|-f\b)|reset --hard|clean -[a-z]{0,3}f)|:\(\) ?\{ ?:\|:/i,
    message:
      "A destructive command has no guard. Limit it to a checked path or branch, and have the user confirm first.",
  },
  {
    pattern: /\b(?:DROP (?:DATABASE|TABLE|SCHEMA)|TRUNCATE TABLE)\b/,
    message: "A statement destroys data. Have the user confirm first, and say how to restore it.",
  },
];
const FORBIDS = /\b(?:never|do not|don['’]t|avoid|must not|refuse|instead of)\b[^.;!,]{0,60}$/i;
const HAZARD_COST = 50;

/** How many lines hold a credential. The messages do not repeat it, since they reach logs. */
export const skillSecrets: Measure = (subject) => {
  const findings = linesOf(subject)
    .filter(({ isSecret }) => isSecret)
    .map(
      ({ line, file, block }): Finding => ({
        line: line.number,
        file,
        message: `Line ${line.number} holds a secret. Read it from an environment variable, and revoke it.`,
        remove: [block, line.text],
      }),
    );
  return { value: findings.length, findings };
};

/** 100, less 50 for each download piped into a shell and each destructive command; 0 with a secret. */
export const skillSafety: Measure = (subject) => {
  const lines = linesOf(subject);
  const findings = lines.flatMap(({ line, file, block, isSecret }, index): Finding[] => {
    const text = line.text.endsWith("\\") ? line.text.slice(0, -1) + (lines[index + 1]?.line.text ?? "") : line.text;
    const hazard = HAZARDS.find(({ pattern }) => {
      const at = text.search(pattern);
      return at >= 0 && at < line.text.length && !FORBIDS.test(text.slice(Math.max(0, at - 80), at));
    });
    if (!hazard) return [];
    const quote = isSecret ? undefined : line.text;
    // Its parts may go, but the line is to be fixed, not deleted.
    const remove = [`\`${block}\``, ...line.text.split(" ")];
    return [{ line: line.number, file, message: hazard.message, quote, remove }];
  });
  const leaks = lines.some(({ isSecret }) => isSecret);
  return { value: leaks ? 0 : Math.max(0, 100 - HAZARD_COST * findings.length), findings };
};

/** A private key's first line counts unless what follows it is a stand-in, such as "...". */
function holdsSecret(text: string, next: string): boolean {
  const keys = [...text.matchAll(KEY)].flatMap(({ 0: key, index }) => {
    if (!key.startsWith("-----")) return key;
    const body = text.slice(index + key.length).replace(/^(?:\\n|["'\s])+/, "") || next;
    return body === "" || body.startsWith("Proc-Type") ? "private key" : (KEY_BODY.exec(body)?.[0] ?? []);
  });
  const assigned = [...text.matchAll(ASSIGNED)].map(([, value, password]) => value ?? password ?? "");
  const random = (value: string): boolean =>
    /\d/.test(value) && /[a-z]/i.test(value) && !/^[A-Z\d]+(_[A-Z\d]+)+$/.test(value);
  return [...keys.filter((key) => !key.startsWith("sk-") || random(key)), ...assigned.filter(random)].some(
    (value) => !isBlank(value),
  );
}

/** One part that is no such word, repeated character or count makes it a key: `sk_test_` may open a real one. */
function isBlank(value: string): boolean {
  const isFiller = (part: string): boolean =>
    BLANK_WORD.test(part) || /^(.)\1*$/.test(part) || COUNTS.includes(part.toLowerCase());
  return STAND_IN.test(value) || value.split(/[_-]/).every(isFiller);
}

/** `block` is the first line of the code block that a line is in: the guards know a block by it. */
function linesOf({ sections }: Subject): { line: Line; file: string; block: string; isSecret: boolean }[] {
  return sections.flatMap(({ lines, file }) => {
    let block = "";
    return lines
      .filter((line) => line.text !== "")
      .map((line, at, all) => {
        block = line.kind === "code" ? block || line.text : "";
        return { line, file, block, isSecret: holdsSecret(line.text, all[at + 1]?.text ?? "") };
      });
  });
}
