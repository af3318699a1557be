// Text from a document or a model is escaped or fenced, so that it stays text.

export function section(title: string, ...blocks: string[]): string {
  return blocks.some(Boolean) ? [`## ${title}`, ...blocks.filter(Boolean)].join("\n\n") : "";
}

export function list(items: readonly string[]): string {
  return items.map((item) => `- ${inline(item).replace(/^[#+-]|(?<=^\d{1,9})[.)](?= )/, "\\$&")}`).join("\n");
}

export function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.map(inline).join(" | ")} |`).join("\n");
}

export function inline(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*[\]<>|~]|&(?=#?\w{1,32};)|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}${text.endsWith("\n") ? "" : "\n"}${fence}`;
}
