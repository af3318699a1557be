// Text that takes up room and says nothing about the initiative. The patterns are English; in other languages only
// placeholders, repetition and the user's own template are recognised.

const GUIDANCE_LABEL = /^\W{0,4}(?:guidance|instructions?|hint|tip|prompt|note to (?:the )?authors?)\s?:/i;
const EXAMPLE = /^\W{0,4}(?:(?:worked |good |bad )?examples?(?: \w{1,12})?\s?:|samples?\s?:|e\.g\.)/i;
const SAMPLE_NAME = /^\|? ?(?:Objective|Goal|Requirement|Milestone|Deliverable|Feature|Item) [A-E](?: ?[|(]|$)/;
const ASKS_AUTHOR =
  /^(?:briefly |please )?(?:describe|state (?:the|what|why|how)|explain|summari[sz]e|outline (?:the|what|how)|fill in|lay out)\b/i;
const MAY_ASK_AUTHOR =
  /^(?:briefly |please )?(?:describe|state|explain|summari[sz]e|outline|list|identify|define|provide|specify|include|insert|enter|write|record|capture|document|detail|add|replace|(?:be sure to )?call out)\b/i;
const DOCUMENT_PARTS =
  /\b(?:here|this (?:section|document|product|project|initiative)|the (?:project|initiative|problem|solution)|your|goals|objectives|risks|requirements|assumptions|constraints|dependencies|personas|target (?:users|audience)|stakeholders|competitors|success (?:metrics|criteria)|milestones)\b/i;
const ABOUT_THE_DOCUMENT =
  /\b(?:(?:this|the following) (?:section|template) (?:\w+ ){0,2}(?:should|will|describes?|covers?|outlines?|contains?|lists?|provides?|explains?|is)|(?:in|use|delete|remove) this section|you should (?:\w+ )?(?:describe|list|state|include|reference|explain)|goes here)\b/i;
const FILLER =
  /\b(?:lorem ipsum|dolor sit amet|(?:details?|information|content|more) (?:\w+ ){0,2}(?:to (?:follow|come)|will (?:follow|be (?:added|provided)))|(?:be|been) (?:determined|defined|decided|added|written|completed|filled in|addressed|discussed) (?:later|soon|in due course|at a later)|work in progress|(?:placeholder|filler|dummy|sample) (?:text|content)|intentionally left blank)\b/i;

const WRITING_VERBS =
  "describe|state|explain|summari[sz]e|outline|list|identify|define|provide|specify|include|insert|enter|write|record|capture|document|detail|add|name|note|mention|discuss|give|share|tell|link|attach|estimate|indicate|highlight|clarify|articulate|quantify|cite|consider|think|focus|keep|avoid|use|try|be|make sure|remember|break|map|paste|put|set out|spell out|talk|show|start";
/** This and the next take lower-case text: ignoring case makes so long a pattern slow to compile. */
const INSTRUCTION = new RegExp(
  `^(?:[^:.]{1,40}: )?(?:(?:for each|if|where|when) [^,]{1,60}, )?(?:\\w+ly |please |also )?(?:${WRITING_VERBS})\\b(?!:| of | is | are )`,
);
const DESCRIBES_CONTENT =
  /^(?:[^:.]{1,40}: )?(?:an?|one|the) (?:[\w-]+,? ){0,3}(?:summary|overview|description|list|statement|explanation|paragraph|sentence)s? (?:of|that|on|about)\b/;

/** Words that any document could hold. Those under three letters are left out by length. */
const EMPTY_WORDS = new Set(
  `the and for are but not you all any can has had have was were will would should could must may might shall with that
  this these those they them their there then than from into onto about over also very really just some such more most
  much many each every other our ours its his her who what when where which while why how been being does did doing
  want need needs make makes made get use take going able etc yet still both well here only own same overall
  thing things stuff something everything everyone various several number lot lots way ways aspect aspects area areas
  important key good great better best nice significant relevant appropriate appropriately necessary essential crucial
  critical general generally carefully properly clearly truly successful success effective effectively robust overall
  product project initiative section document content text detail details information topic matter part future later
  soon note noted consider considered consideration ensure ensuring believe think forward moving continue
  leverage leveraging synergy synergies holistic strategic innovative world class value drive deliver align alignment
  stakeholder stakeholders none nothing unknown applicable pending blah`.split(/\s+/),
);

/** A template's instruction to its author. Lists hold real commands too ("List all orders"), so they need more proof. */
export function isGuidance(text: string, inList: boolean): boolean {
  if (GUIDANCE_LABEL.test(text)) return true;
  const start = text.slice(0, 160);
  if (/\d%|[$€£]\d/.test(text)) return false;
  if (ABOUT_THE_DOCUMENT.test(text.slice(0, 400)) && /\byou|\bshould\b/i.test(text)) return true;
  if (!inList && ASKS_AUTHOR.test(start)) return true;
  return MAY_ASK_AUTHOR.test(start) && (!inList || ASKS_AUTHOR.test(start)) && DOCUMENT_PARTS.test(start.slice(0, 80));
}

/** What could be a template speaking to its author. A real goal can read the same, so it takes the whole text to tell. */
export function mayAddressAuthor(sentence: string): boolean {
  const own = sentence
    .toLowerCase()
    .replace(/\((?:e\.g\.|for example|such as)[^()]*\)?|\b(?:e\.g\.|for example|such as).*/g, "");
  if (/\d%|[$€£]\d|\d{3}/.test(own)) return false;
  return INSTRUCTION.test(own) || DESCRIBES_CONTENT.test(own) || /^[^"“]*\byour?\b/.test(own);
}

export function isExample(text: string): boolean {
  return EXAMPLE.test(text) || SAMPLE_NAME.test(text);
}

export function isFiller(sentence: string): boolean {
  return sentence.length < 300 && (FILLER.test(sentence) || ABOUT_THE_DOCUMENT.test(sentence));
}

export function carriesMeaning(word: string): boolean {
  return word.length > 2 ? !EMPTY_WORDS.has(word) : /[^a-z]/.test(word);
}
