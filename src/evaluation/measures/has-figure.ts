/** Numbers that name a thing and do not measure it: "FR-12", "v2", "Phase 1", "#375", a link. */
const NAMES =
  /https?:\/\/\S{1,2000}|\b(?!q[1-4]\b|h[12]\b)[a-z]{1,8}[-_]?\d[\w.]{0,20}|#\d{1,9}|\b(?:phase|step|stage|goal|objective|milestone|tier|level|version|section|epic|story|feature|part|layer) \d[\d.]{0,8}|^\| ?\d{1,3} ?\||\[\^?\d{1,3}\]/gi;
const SPELLED =
  /\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|thirty|hundred|thousand|million|half|halve|double|triple|one (?:second|minute|hour|day|week|month|year|tap|click))\b/i;

export function hasFigure(text: string): boolean {
  return SPELLED.test(text) || (/\p{Nd}/u.test(text) && /\p{Nd}/u.test(text.replace(NAMES, "")));
}
