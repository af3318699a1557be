export const MEDIA_TYPES = {
  docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  html: "text/html; charset=utf-8",
  md: "text/markdown; charset=utf-8",
};

export type ExportFormat = keyof typeof MEDIA_TYPES;

/** The format that a file's name asks for, where that is not Markdown. */
export function formatOf(path: string): "docx" | "html" | undefined {
  return /\.docx$/i.test(path) ? "docx" : /\.html?$/i.test(path) ? "html" : undefined;
}
