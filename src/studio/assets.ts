import { readFile } from "node:fs/promises";

/** A file that the build bundled from ui/. */
export function readAsset(name: "studio.js" | "studio.css"): Promise<string> {
  return readFile(new URL(`./assets/${name}`, import.meta.url), "utf8");
}

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="#2b8a7a"><circle cx="12" cy="6.5" r="4.5"/><circle cx="6" cy="17" r="4.5"/><circle cx="18" cy="17" r="3.7" fill="none" stroke="#2b8a7a" stroke-width="1.6"/></svg>`;

export function shell(token: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Quorate studio</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<link rel="stylesheet" href="/studio.css?token=${token}">
<script type="module" src="/studio.js?token=${token}"></script>
<body><noscript>The studio needs JavaScript.</noscript></body>
</html>`;
}
