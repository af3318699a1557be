import { relative, sep } from "node:path";

export interface Annotation {
  level: "error" | "warning" | "notice";
  file: string;
  line?: number;
  title: string;
  message: string;
}

/** A GitHub Actions workflow command, which marks a line of a pull request. Its path is from the checkout's root. */
export function workflowCommand({ level, file, line = 1, title, message }: Annotation): string {
  const path = relative(process.env.GITHUB_WORKSPACE || ".", file).replaceAll(sep, "/");
  const property = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);
  const place = `file=${property(path)},line=${Math.max(line, 1)},title=${property(title)}`;
  return `::${level} ${place}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
}
